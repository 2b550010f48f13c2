# Families of named errors. Clouds, gRPC, Spark, Databricks, Trino and ClickHouse build their error names from the same
# few words, as do Java and Python exceptions. An entry with no explanation takes its card from general.yaml.

- id: names-memory
  class: oom
  strength: certain
  fallback: true
  match: 'out_?of_?(?:\w{1,10}_)?memory(?!Error=)|memory_?limit_?(?:exceeded|reached)|exceeded_\w{0,12}memory|(?:insufficient|not_?enough|allocate|acquire)_?memory'
  unless: '-XX:'
  label: Out of memory
  examples:
    - '[SPILL_OUT_OF_MEMORY] No room for the spill writer'
    - 'InsufficientMemoryException: the cache cannot hold the block'

- id: names-disk
  class: disk
  strength: certain
  fallback: true
  match:
    - '(?:disk|storage|volume|filesystem|tablespace)_?(?:is_?)?(?:full|failure)(?:Exception|Error|Fault)?\b|out_?of_?(?:disk|space)|(?:not_?enough|insufficient|no)_?(?:disk_?|free_?)?space(?:Exception|Error)?\b'
    - '(?:data|index)_?corrupted\b|corrupt_?(?:index|sstable|block|page)_?Exception|\bDATA_LOSS\b'
  label: Storage full or failing
  examples:
    - 'InvalidDBInstanceState: the instance is in state STORAGE_FULL'
    - 'org.apache.lucene.index.CorruptIndexException: the footer does not match'

- id: names-network
  class: network
  fallback: true
  match:
    - '(?:network|dns|socket|proxy)_?(?:error|exception|failure|timeout)\b|connect(?:ion)?_?(?:timed?_?out|reset|closed|aborted|lost|broken)_?(?:Error|Exception)'
    - '(?:host|network|endpoint)_?(?:unreachable|not_?reachable)|name_?resolution_?(?:Error|Failure)|(?:Endpoint|New|API)ConnectionError|exceptions\.ConnectionError|ServiceRe(?:quest|sponse)Error|ClosedChannelException'
  unless: 'refused'
  label: Network trouble
  examples:
    - 'azure.core.exceptions.ServiceRequestError: the request never reached the service'
    - 'ConnectionAbortedError: the socket was closed under the call'

- id: names-service-down
  class: service_down
  fallback: true
  match:
    - '(?:service|server|backend|cluster|broker|node|instance|database|shards?|replicas?|leader|master|host|resource|temporarily)_?(?:is_?)?(?:unavailable|not_?available|not_?ready|not_?running|not_?active|offline|down|stopped|shutting_?down|disconnected)(?:_?Exception|Error|Fault)?\b'
    - '\bno_?(?:(?:available|active|alive|live|living)_?(?:node|host|replica|broker|server|connection)s?|(?:node|host|shard|replica|server)s?_?available|leader)|ServerSelectionTimeoutError|(?:Admin|Crash)Shutdown\b|\bUnavailableException|\bBadGateway'
    - 'Internal_?(?:Server|Service|Failure)_?(?:Error|Exception|Fault)\b'
  label: A needed service is down
  examples:
    - 'cassandra.cluster.NoHostAvailable: Unable to connect to any server'
    - 'ResourceNotReadyException: the endpoint is still starting'

- id: names-auth
  class: auth
  strength: certain
  fallback: true
  match:
    - '(?:access|permission)_?denied|(?:unauthori[sz]ed|unauthenticated|forbidden|not_?authori[sz]ed)\w{0,12}(?:Exception|Error|Fault)\b|(?:insufficient|missing)_?(?:permission|privilege|scope|access)'
    - '(?:auth|authentication|authori[sz]ation|login|credentials?|AccessControl)_?(?:failed|failure|error|exception|fault|required)\b|(?:Authentication|Login)_?FailedException'
    - '(?:invalid|expired|missing|bad|wrong|incorrect|revoked)_?(?:access_?|auth\w{0,10}|client_?|security_?)(?:token|key|secret)|(?:invalid|expired|missing|bad|wrong|partial)_?(?:credential|password|grant\b|signature)|(?:token|password|credentials?|certificate)_?(?:expired|revoked)'
    - 'exceptions\.(?:Forbidden|RefreshError)\b|\bPermissionError\b|\bCertificateException|CertPathValidatorException'
  unless: 'quota|rate ?limit'
  label: Access refused
  examples:
    - 'An error occurred (InvalidSignatureException) when calling the PutRecord operation'
    - 'google.auth.exceptions.RefreshError: the grant is no longer accepted'
    - '[INSUFFICIENT_PRIVILEGES] The caller may not alter this share'

- id: names-quota
  class: quota
  strength: certain
  fallback: true
  match:
    - '(?:limit|quota|capacity|throughput|rate|concurrency|count|requests|connections)s?_?(?:exceeded|reached|exhausted)|exceeds?_(?:\w{1,30}_)?limit|ExceededLimit'
    - 'too_?many_?(?!argument|rows|column|redirect|retr|error|fail|value|fetch|unexpected)\w|throttl(?:ed|ing)_?(?:Exception|Error|Fault)|RateLimit(?:ed|Error|Exception)|insufficient_?\w{0,20}(?:capacity|quota|resources|slot)'
    - '(?:pool|queue|resources?)_?(?:is_?)?(?:exhausted|full)|(?:request|payload|entity|message|document|query)_?(?:is_?)?too_?(?:large|big)|OverLimit|OverloadedException'
  unless: 'memory|(?:time|retry|recursion)_?(?:level_)?limit'
  label: A limit was reached
  examples:
    - 'An error occurred (SnapshotQuotaExceeded) when calling the CreateDBSnapshot operation'
    - 'TooManyTagsException: the resource takes no more'
    - 'InsufficientClusterCapacityFault: the zone has no more nodes of this type'

- id: names-lock
  class: db_lock
  strength: certain
  fallback: true
  match:
    - '(?<![bc])lock_?(?:wait_?|obtain_?|acquisition_?)?(?:timeout|timed_?out|not_?available|failed|failure|conflict|held)\w{0,9}(?!\w|\s?=)|(?:Acquire|Optimistic|Pessimistic|File)_?Lock\w{0,12}(?:Exception|Error)|acquire_lock\b|_is_(?:temporarily_)?locked'
    - 'concurrent_?(?:update|write|access|operation|transaction|query|run)|(?:write|commit|transaction|version|operation|update)_?conflict|SerializationFailure|TransactionRollback(?:Error|Exception)'
    - '(?:resource|object|table|file)_?in_?use|(?:operation|update|modification)_?in_?progress|\b(?:Conflict|OperationAborted|PreconditionFailed)(?:Exception|Error|Fault)'
  unless: 'already exists|max\w{0,5}concurrent'
  label: Lock or write conflict
  examples:
    - 'psycopg.errors.ObjectInUse: another session is using the relation'
    - 'javax.persistence.OptimisticLockException: the row was changed by another transaction'
    - 'An error occurred (ResourceInUseException) when calling the UpdateTable operation'

- id: names-data
  class: data
  fallback: true
  match:
    - '(?:table|view|column|field|partition|file|path|object|blob|key|record|row|item|entity|dataset|index|schema|document)s?_?(?:not_?found|does_?n[o'']?t_?exist|not_?exists?|missing)'
    - '(?:no_?such|undefined|unknown|missing|unresolved)_?(?:table|column|partition|file|object|index)(?:_?Exception|Error)?\b'
    - '(?:malformed|corrupt(?:ed)?|invalid|bad|incorrect|illegal)_?(?:record|row|data|json|csv|xml|avro|utf|char|byte|date|timestamp|text|protocol_?buffer|file)\w{0,20}'
    - 'cannot_(?:parse|cast|convert|decode|merge|up_cast|read_(?:all_data|file))|(?:schema|type|column|arity|length|checksum)s?_?(?:mismatch|incompatible|does_?nt_?match)|incompatible_?(?:schema|column|data)'
    - '(?:unique|constraint|null|foreign_?key|check|integrity|cardinality)_?violation|duplicated?_?(?:key|row|record|column|entry)|(?:numeric|decimal|arithmetic|datetime|value)\w{0,10}(?:overflow|out_?of_?range)|Truncation\b'
    - '(?:Deseriali[sz]ation|Decod(?:e|ing)|Conversion|JsonMapping|SAXParse|ParquetDecoding|StreamCorrupted|Zip|DataFormat|EmptyData|SQLData|\bData|\bParser)_?(?:Exception|Error)\b'
  label: Bad or missing input
  examples:
    - '[PARTITIONS_NOT_FOUND] The table has no partition for this day'
    - 'psycopg.errors.StringDataRightTruncation: the text is wider than its column'
    - 'com.google.protobuf.InvalidProtocolBufferException: the message ended in the middle of a field'
    - 'java.nio.file.NoSuchFileException: /landing/orders.csv'

- id: names-config
  class: config
  fallback: true
  match:
    - '(?:invalid|illegal|unknown|missing|bad|unsupported|incompatible|unrecognized)_?(?:required_?|spark_)?(?:conf|option|setting|propert|param|version|region|endpoint|url|uri|arn\b|subnet|vpc|location|resource_?name|driver|codec|engine|runtime|instance_?type)'
    - '\w(?:config|configuration|settings?|dependency|plugin|version|usage)_?(?:error|exception|fault|mismatch|conflict)\b|\bConfig(?:uration)?(?:Error|Exception)'
    - '(?:resource|cluster|instance|bucket|container|queue|topic|stream|subnet|group|role|secret|parameter|catalog|database|namespace|warehouse|workspace|project|job|function|connection|endpoint|class|module|driver|provider|plugin|package|library|conf|profile|source|application|pipeline)s?_?(?:not_?found|does_?n[o'']?t_?exist|not_?exists?)'
    - '(?:not|n)_?(?:enabled|configured|installed|registered)(?:_?Exception|Error|Fault)\b|_not_(?:enabled|configured|installed|registered|set)\b|_(?:is_)?disabled\]|cannot_load_|OptInRequired|FAILED_PRECONDITION|FailedPrecondition'
    - '(?:BeanCreation|NoSuchBeanDefinition|Provision|MalformedURL|URISyntax|NoSuchAlgorithm|NoSuchMethod|InvalidClass|Instantiation|UnsupportedEncoding|MissingResource)Exception'
    - 'An error occurred \((?:Malformed|NoSuch|\w{0,60}(?:NotFound|Configuration|NotSupported))|NotFoundFault'
  label: Wrong setting or missing dependency
  examples:
    - 'An error occurred (InvalidParameterCombination) when calling the ModifyCluster operation'
    - 'An error occurred (DBSubnetGroupNotFoundFault) when calling the RestoreDBInstance operation'
    - '[FEATURE_NOT_ENABLED] Set the flag to use this feature'
    - 'java.net.URISyntaxException: the address has no scheme'

- id: names-program
  class: code
  fallback: true
  match:
    - 'syntax_?(?:error|exception)|ambiguous_?(?:column|reference|alias|name|identifier|function)|(?:undefined|unknown|unresolved)_?(?:function|routine|variable|identifier|parameter)\b|not_?implemented|logical_error|GroupingError|DatatypeMismatch'
    - '\[(?:UNSUPPORTED_|INVALID_(?:SQL|SUBQUERY|LAMBDA|WINDOW|USAGE|ARRAY_INDEX|EXTRACT|IDENTIFIER|RECURSIVE|WHERE|PARAMETER_VALUE\.)|GROUP(?:ING|_BY)_|NESTED_AGG|MISSING_(?:ATTR|GROUP|WINDOW)|UDT?F_|NOT_(?:COLUMN|STR|LIST|INT|BOOL|DICT|ITERABLE|CALLABLE|A_)|CANNOT_(?:DETERMINE|INFER|RESOLVE)_|ATTRIBUTE_NOT_|PARSE_|INTERNAL_ERROR)'
    - '(?:IllegalMonitorState|ArrayStore|Buffer(?:Over|Under)flow|EmptyStack|UnknownFormatConversion|MissingFormatArgument|InvalidCast|ArgumentNull|SQLGrammar|Compile)Exception|\b(?:ReferenceError|StopIteration)\b'
  label: A bug in the program
  examples:
    - '[UNSUPPORTED_GENERATOR.MULTI_GENERATOR] Only one generator is allowed in a select clause'
    - 'psycopg.errors.AmbiguousFunction: the call fits two functions'
    - 'java.nio.BufferUnderflowException'

- id: names-argument
  class: config
  strength: hint
  fallback: true
  match:
    - 'IllegalArgumentException|illegal_argument_exception|\bArgumentException|INVALID_ARGUMENT|InvalidArgument|INVALID_PARAMETER_VALUE|\bBAD_REQUEST|\bBadRequest|\bValidation(?:Exception|Error)|requirement failed'
    - 'An error occurred \((?:Invalid|Unsupported|Incompatible)'
  label: A value was refused as wrong
  examples: 'java.lang.IllegalArgumentException: requirement failed: the window must be positive'

- id: names-state
  class: code
  strength: hint
  fallback: true
  match: 'IllegalStateException|illegal_state_exception|InvalidOperationException|already_?exists|\bProgrammingError|\bINTERNAL_ERROR|\bInternalError|\b(?:Value|Overflow)Error\b'
  label: The program was in a state that it did not expect
  examples: 'java.lang.IllegalStateException: the writer has already been closed'
