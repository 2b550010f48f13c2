- id: spark-execution-memory
  class: oom
  strength: certain
  match:
    - 'SparkOutOfMemoryError'
    - 'Unable to acquire \d+ bytes of memory'
    - 'UNABLE_TO_ACQUIRE_MEMORY'
    - 'Can''t acquire \d+ bytes memory to build hash relation'
    - '(?:no|not) enough memory to build hash map'
    - 'Cannot grow BufferHolder by size'
    - 'Cannot allocate a page with more than'
    - 'Cannot reserve additional contiguous bytes in the vectorized reader'
    - '(?:executor|container).{0,160}exit (?:code|status):? 52\b'
    - 'exited with code 52\b'
  unless:
    - 'No space left on device'
  label: Spark task out of memory
  explanation: A task needed more memory than its share of the executor.
  rerun: will_fail
  owner: job
  next:
    - Compare task sizes in the failed stage for skew, and raise spark.sql.shuffle.partitions.
    - Raise spark.executor.memory or lower spark.executor.cores.
  examples:
    - 'org.apache.spark.memory.SparkOutOfMemoryError: Unable to acquire 65536 bytes of memory, got 0'
    - 'ExecutorLostFailure (executor 3 exited caused by one of the running tasks) Reason: Command exited with code 52'

- id: spark-driver-result
  class: oom
  match:
    - 'is bigger than spark\.driver\.maxResultSize'
    - 'Not enough memory to build and broadcast'
    - 'Cannot broadcast the table (?:that is larger than|over|with more than)'
    - 'Result is larger than maxResultSize'
  label: Too much data for driver
  explanation: A collect or broadcast pulled more data into the driver than it may hold.
  rerun: will_fail
  owner: job
  values:
    used: 'tasks \(([\d.]+ \w+)\)'
    limit: 'maxResultSize \(([\d.]+ \w+)\)'
  next:
    - Write the result to storage instead of calling collect or toPandas; for a join, drop the hint or set
      spark.sql.autoBroadcastJoinThreshold=-1.
    - If the data is needed, raise spark.driver.memory and spark.driver.maxResultSize together.
  warning: A maxResultSize of 0 removes the guard and lets the driver crash instead.
  examples:
    - 'Total size of serialized results of 120 tasks (1030.5 MiB) is bigger than spark.driver.maxResultSize (1024.0 MiB)'
    - 'java.lang.OutOfMemoryError: Not enough memory to build and broadcast the table to all worker nodes.'

- id: spark-buffer-limit
  class: config
  strength: plausible
  match:
    - 'Kryo serialization failed: Buffer overflow'
    - 'KryoException: Buffer overflow'
    - 'exceeds max allowed: spark\.(?:rpc\.message\.maxSize|akka\.frameSize)'
    - 'Size exceeds Integer\.MAX_VALUE'
    - 'Too large frame: \d{10}\b'
  label: Spark size limit exceeded
  explanation: One record, task or block is larger than Spark's buffer for it.
  rerun: will_fail
  owner: job
  next:
    - Raise spark.kryoserializer.buffer.max or spark.rpc.message.maxSize, whichever the message names.
    - For blocks over 2 GB, use more partitions and spread skewed keys.
  examples:
    - 'org.apache.spark.SparkException: Kryo serialization failed: Buffer overflow. Available: 0, required: 2048'
    - 'java.lang.IllegalArgumentException: Too large frame: 3221225472'

- id: spark-cache-pressure
  role: symptom
  class: oom
  strength: hint
  match:
    - 'Not enough space to cache \S{1,60} in memory'
    - 'Failed to allocate a page \(\d+ bytes\)'
    - 'Total allocation exceeds 95\.00% .{0,40}of heap memory'
  label: Cached data does not fit
  explanation: The executor is short of memory and is dropping or spilling data. Alone, this only slows the job.
  owner: job
  next:
    - Unpersist what is no longer needed, or cache with MEMORY_AND_DISK.
    - Raise spark.executor.memory if failures follow.
  examples:
    - 'WARN MemoryStore: Not enough space to cache rdd_12_3 in memory! (computed 812.0 MiB so far)'

- id: spark-fetch-failed
  role: symptom
  strength: likely
  match:
    - 'FetchFailed(?:Exception|\()'
    - 'Missing an output location for shuffle'
    - 'Exception while beginning fetch of \d+ outstanding blocks'
    - 'Failed to (?:fetch|get) (?:remote )?block'
    - 'ExecutorDeadException'
    - 'Still have \d+ requests outstanding when connection from'
  label: Shuffle fetch failed
  explanation: The executor that held this data is gone or not answering. Why it went is the real cause.
  rerun: may_help
  remote: true
  values:
    host: '(?:Failed to connect to /?|BlockManagerId\(\d+, |connection from /?)([\w.-]+)'
  next:
    - Read the log of the first executor lost, and its NodeManager's log or pod status.
    - Look there for a memory kill, a full disk or a lost node.
  examples:
    - 'org.apache.spark.shuffle.FetchFailedException: Failed to connect to worker03/10.0.0.13:7337'
    - 'MetadataFetchFailedException: Missing an output location for shuffle 4'

- id: spark-executor-lost
  role: symptom
  strength: likely
  match:
    - 'ExecutorLostFailure'
    - 'Lost executor \d+ on'
    - 'Executor heartbeat timed out after'
    - 'Removing executor \d+ with no recent heartbeats'
    - 'Max number of executor failures \(\d+\) reached'
    - 'Remote RPC client disassociated'
    - 'Issue communicating with driver in heartbeater'
    - 'unable to send heartbeats to driver'
    - 'cannot run anywhere due to node and executor (?:blacklist|excludeOnFailure)'
    - 'Master removed our application'
    - 'Application \S{1,120} with ID \S{1,60} failed \d+ times; removing it'
  label: Executor lost
  explanation: An executor died or lost touch with the driver. The driver's log rarely says why.
  rerun: may_help
  values:
    host: 'Lost executor \d+ on ([\w.-]+)'
  next:
    - Read that executor's stderr and stdout (yarn logs, or kubectl describe pod).
    - Check its GC time, and its host's kernel log for a memory kill.
  examples:
    - 'ERROR YarnScheduler: Lost executor 7 on worker03: Executor heartbeat timed out after 130512 ms'

- id: spark-decommissioned
  class: service_down
  strength: likely
  match:
    - 'Lost executor \d+ on \S{1,120} .{0,60}(?:worker lost|decommission|Slave lost)'
    - 'ExecutorLostFailure.{0,160}(?:worker lost|decommission)'
    - 'Removing worker-\S{1,120} because we got no heartbeat'
    - 'was deleted by a user or the framework'
    - 'Telling app of lost worker'
    - 'Master removed worker worker-'
    - 'Worker worker-\S{1,120} removed:'
  label: Spark worker removed
  explanation: The machine or pod under an executor went away, with the work and the data that it held.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'Lost executor \d+ on ([\w.-]+)'
  next:
    - Check {host|the machine}, and the cluster's events for spot reclaims, scale-downs and restarts.
    - Rerun; keep the driver and long shuffles on stable nodes.
  examples:
    - 'ERROR TaskSchedulerImpl: Lost executor 2 on 10.0.0.13: worker lost'

- id: spark-master-down
  class: service_down
  strength: likely
  match:
    - 'All masters are unresponsive'
    - 'Master is unresponsive'
  label: Spark master is down
  explanation: No standalone master answered, so the application could not register.
  rerun: may_help
  owner: platform
  remote: true
  next:
    - Check that the master is running, and read the end of its log.
    - If it is up, compare the job's master URL with the one that its web page shows.
  examples:
    - 'ERROR StandaloneSchedulerBackend: Application has been killed. Reason: All masters are unresponsive! Giving up.'

- id: spark-job-aborted
  role: symptom
  strength: hint
  match:
    - 'Job aborted(?: due to stage failure|\.)'
    - 'Task \d+ in stage \S{1,12} failed \d+ times'
    - 'Task failed while writing rows'
    - 'SparkContext (?:was|has been) shut ?down'
    - 'Cannot call methods on a stopped SparkContext'
    - 'Error initializing SparkContext'
    - 'Yarn application has already (?:ended|exited)'
    - 'User class threw exception'
    - 'User application exited with status [1-9]'
    - 'StreamingQueryException'
  label: Spark job aborted
  explanation: Spark gave up or was told to stop. This line wraps or follows the real failure.
  next:
    - Find the first failed task and read its last "Caused by".
    - If there is none, read the driver's and ApplicationMaster's logs; a TERM alone may be a normal scale-down.
  examples:
    - 'org.apache.spark.SparkException: Job aborted due to stage failure: Task 3 in stage 8.0 failed 4 times'

- id: spark-timeout
  role: symptom
  strength: hint
  match:
    - 'Could not execute broadcast in \d+ secs'
    - 'Futures timed out after'
    - 'RpcTimeoutException'
    - 'has been quiet for \d+ ms while there are outstanding requests'
  label: Spark wait timed out
  explanation: Spark waited too long for a broadcast or a reply. The other side was slow, paused or starved of
    resources.
  rerun: may_help
  next:
    - Check the driver's and executors' GC time, and whether the job had executors at all.
    - For a broadcast, raise spark.sql.broadcastTimeout or stop broadcasting that table.
  examples:
    - 'java.util.concurrent.TimeoutException: Futures timed out after [300 seconds]'

- id: spark-python-worker
  role: symptom
  class: oom
  strength: hint
  match:
    - 'Python worker exited unexpectedly'
  label: Python worker died
  explanation: The Python process died without a traceback, probably killed for memory or crashed in a native library.
  owner: job
  next:
    - Read the executor's stderr and the host's kernel log.
    - Raise spark.executor.memoryOverhead, or send smaller groups and batches to the UDF.
  examples:
    - 'org.apache.spark.SparkException: Python worker exited unexpectedly (crashed)'

- id: spark-no-resources
  class: quota
  strength: hint
  match:
    - 'Initial job has not accepted any resources'
    - 'requires more resource than any of Workers could have'
  label: Job is getting no executors
  explanation: No executor has started. The cluster is full, the request fits no node, or executors cannot reach the
    driver.
  rerun: may_help
  owner: platform
  who:
    - actor: spark-application
      find: most
      where: anywhere
      part: holder
      says: The cluster was running {who}.
      headline: cluster held by {who}
    - {actor: spark-request, find: latest, where: anywhere, part: executor MiB, says: 'The job asked for {who} MiB.'}
    - {actor: spark-worker, find: latest, where: anywhere, part: worker, says: 'The newest node is {who}.'}
  next:
    - Compare executor memory and cores with what a worker has, and has free.
    - If the cluster is full, wait for {name|what holds it} or cap that with spark.cores.max.
    - If executors start and exit, read their logs.
  examples:
    - 'WARN YarnScheduler: Initial job has not accepted any resources; check your cluster UI'

- id: spark-schema-drift
  class: data
  strength: plausible
  match:
    - 'UNRESOLVED_COLUMN'
    - 'cannot resolve .{1,200} given input columns'
    - 'Cannot resolve column name'
    - 'No such struct field'
    - '\[FIELD_NOT_FOUND'
    - '\[CANNOT_MERGE_SCHEMAS'
    - '\[CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE'
    - '\[INCOMPATIBLE_DATA_FOR_TABLE'
    - '\[INSERT_COLUMN_ARITY_MISMATCH'
    - '\[CANNOT_UP_CAST_DATATYPE'
    - '\[COLUMN_ALREADY_EXISTS'
    - 'Failed (?:to merge (?:incompatible data types|fields)|merging schema)'
    - 'Cannot write incompatible data to table'
    - 'Cannot up cast .{1,160} from'
    - 'Found duplicate column\(s\)'
    - 'Conflicting (?:partition column names|directory structures) detected'
    - 'requires that the data to be inserted have the same number of columns'
    - 'StateSchemaNotCompatible'
    - 'STATE_STORE_(?:KEY|VALUE)_SCHEMA_NOT_COMPATIBLE'
    - 'Column \S{1,120} not found in schema'
  label: Column missing or type changed
  explanation: The data does not have the columns or types that the query expects. Either the source changed or the
    query names the wrong column.
  rerun: will_fail
  owner: supplier
  values:
    column: '(?:with name|cannot resolve(?: column name)?) [''"`]{1,2}(?:\w+`\.`)*([\w.]+)'
  next:
    - Look for {column|the column} in the source's present schema, and in that of the last good run.
    - Agree the change with its owner, or update the query.
  examples:
    - 'AnalysisException: [UNRESOLVED_COLUMN.WITH_SUGGESTION] A column or function parameter with name `region_id` cannot be resolved.'
    - 'AnalysisException: cannot resolve ''`region_id`'' given input columns: [id, region]'

- id: spark-file-type-mismatch
  class: data
  strength: certain
  match:
    - 'Parquet column cannot be converted'
    - 'SchemaColumnConvertNotSupportedException'
    - 'PARQUET_COLUMN_DATA_TYPE_MISMATCH'
    - 'UnsupportedOperationException: \S{0,80}parquet\.column\.values\.dictionary'
    - 'ParquetDecodingException: Can not read value'
    - 'Illegal Parquet type'
    - 'is not a valid external type for schema of'
    - 'AvroTypeException'
    - 'IncompatibleSchemaException'
    - 'ORC does not support type conversion'
  label: File and table types differ
  explanation: The file stores {column|a column} as {found|one type}, and the reader expects {expected|another}.
  rerun: will_fail
  owner: supplier
  values:
    path: 'in file (\S+?)\.?(?:\s|$)'
    column: 'Column: \[([^\]]+)\]'
    expected: 'Expected: ([\w()]+)'
    found: 'Found: (\w+)'
  next:
    - Print the schema of {path|that file} and compare it with the table's.
    - Rewrite the odd files with a cast, and fix the writer.
  examples:
    - 'Parquet column cannot be converted in file hdfs://ns1/sales/part-1.parquet. Column: [amount], Expected: bigint, Found: DOUBLE'

- id: spark-corrupt-file
  class: data
  strength: certain
  match:
    - 'is not a Parquet file'
    - 'Could not read footer'
    - 'CANNOT_READ_FILE_FOOTER'
    - 'Malformed ORC file'
    - 'Not an? (?:Avro )?data file'
    - 'not a SequenceFile'
    - 'Unexpected end of (?:ZLIB )?input stream'
    - 'Not in GZIP format'
    - 'IOException: (?:incorrect header check|not a gzip file|Invalid sync)'
    - 'Checksum error: file:'
    - 'can not read class org\.apache\.parquet\.format\.(?:PageHeader|FileMetaData)'
    - 'Invalid postscript'
  unless:
    - 'FileNotFoundException|AccessControlException|BlockMissingException|Timeout|Filesystem closed'
  label: Corrupt or truncated input file
  explanation: An input file is cut short, empty, or not in the format that its table or name claims.
  rerun: will_fail
  owner: supplier
  values:
    path: '(\S{1,300}) is not a Parquet file'
  next:
    - Check the size of {path|the file}, and whether its writer had finished.
    - Move it aside and have it delivered again.
  warning: spark.sql.files.ignoreCorruptFiles drops those rows silently.
  examples:
    - 'java.lang.RuntimeException: hdfs://ns1/sales/part-7.parquet is not a Parquet file. expected magic number at tail'
    - 'java.io.EOFException: Unexpected end of input stream'

- id: spark-bad-rows
  class: data
  strength: certain
  match:
    - 'Malformed records? (?:are )?detected in'
    - 'MALFORMED_(?:RECORD_IN_PARSING|CSV_RECORD)'
    - 'Malformed (?:CSV record|line in FAILFAST)'
    - 'BadRecordException'
    - 'TextParsingException'
    - '\[CAST_INVALID_INPUT'
    - '\[CAST_OVERFLOW'
    - '\[NUMERIC_VALUE_OUT_OF_RANGE'
    - '\[CANNOT_PARSE_TIMESTAMP'
    - '\[DIVIDE_BY_ZERO'
    - '\[ARITHMETIC_OVERFLOW'
    - '\[NOT_NULL_ASSERT_VIOLATION'
    - '\[DUPLICATED_MAP_KEY'
    - '\[EXCEED_LIMIT_LENGTH'
    - 'Null value appeared in non-nullable field'
    - 'Decimal precision \d+ exceeds max precision'
    - 'CSV header does not conform to the schema'
    - 'Type(?:\([\d,]{0,8}\))? can ?not accept object'
    - 'CANNOT_ACCEPT_OBJECT_IN_TYPE'
    - 'Can not merge type <class'
    - 'Length of object \(\d+\) does not match with length of fields'
    - 'Input row doesn''t have expected number of values'
    - '\[SCALAR_SUBQUERY_TOO_MANY_ROWS'
    - 'Cannot use null as map key'
    - 'Duplicate map key .{1,120} was found'
    - 'Encountered null while assembling a row'
  label: Rows with invalid values
  explanation: Some rows hold values that cannot be parsed, cast or computed as the job asks.
  rerun: will_fail
  owner: supplier
  values:
    value: 'The value ''([^''\n]{1,80})'''
  next:
    - Find the rows with PERMISSIVE mode and _corrupt_record, or with try_cast.
    - Have the source corrected, or set such rows aside.
  warning: DROPMALFORMED and turning ANSI mode off lose or null the values without a trace.
  examples:
    - '[CAST_INVALID_INPUT] The value ''n/a'' of the type "STRING" cannot be cast to "INT" because it is malformed.'
    - 'SparkException: Malformed records are detected in record parsing. Parse Mode: FAILFAST.'

- id: spark-input-missing
  class: data
  strength: plausible
  match:
    - 'Path does not exist: '
    - '\[PATH_NOT_FOUND\]'
    - '\[UNABLE_TO_INFER_SCHEMA\]'
    - '\[TABLE_OR_VIEW_NOT_FOUND\]'
    - '\[SCHEMA_NOT_FOUND\]'
    - 'Unable to infer schema for'
    - 'Table or view not found'
    - '(?:does not exist|No such file or directory).{0,300}\s{0,4}It is possible the underlying files have been updated'
    - 'FAILED_READ_FILE\.FILE_NOT_EXIST'
    - 'can ?not infer schema from (?:an )?empty dataset'
    - 'NoSuch(?:Database|Namespace|Partition)Exception:'
    - 'Error reading (?:delta|streaming state) file .{1,400}does not exist'
  label: Spark input missing or empty
  explanation: A path or table is missing or empty, or its files were replaced while the job read them.
  rerun: will_fail
  owner: supplier
  values:
    path: 'Path does not exist: ([^\s;]+)'
    table: '(?:view not found:|The table or view) ([\w.`]+)'
  next:
    - Check that the upstream job finished, and that the name and catalog are right.
    - If files were rewritten, run REFRESH TABLE and keep the writer and reader apart.
  examples:
    - 'AnalysisException: [PATH_NOT_FOUND] Path does not exist: hdfs://ns1/landing/orders/dt=2024-03-01'
    - 'AnalysisException: Table or view not found: sales.orders; line 1 pos 14'

- id: spark-query-bug
  class: code
  strength: plausible
  match:
    - 'Task not serializable'
    - 'NotSerializableException'
    - 'catalyst\.parser\.ParseException'
    - '\[PARSE_SYNTAX_ERROR'
    - '\[AMBIGUOUS_REFERENCE'
    - '\[MISSING_AGGREGATION'
    - '\[UNRESOLVED_ROUTINE'
    - '\[NUM_COLUMNS_MISMATCH'
    - '\[DATATYPE_MISMATCH'
    - '\[WRONG_NUM_ARGS'
    - '\[UNSUPPORTED_OVERWRITE'
    - '\[CONTEXT_ONLY_VALID_ON_DRIVER'
    - 'Reference ''.{1,120}'' is ambiguous'
    - 'Detected (?:implicit )?cartesian product'
    - 'Cannot overwrite (?:a path|table \S{1,120}) that is also being read from'
    - 'Union can only be performed on tables with'
    - 'attempting to reference SparkContext from a broadcast'
    - 'This RDD lacks a SparkContext'
    - 'Queries with streaming sources must be executed with'
    - 'Only one SparkContext (?:may|should) be running'
    - 'PickleException: expected zero arguments for construction'
    - 'Py4JException: Method \w{1,80}\(.{0,300}does not exist'
    - 'Column is not iterable'
    - 'Cannot convert column into bool'
    - 'Resolved attribute\(s\) .{1,300}missing from'
    - 'is neither present in the group by'
    - 'Append output mode not supported when'
    - 'is not supported (?:with|on) streaming DataFrames'
    - 'Window function \S{1,80} requires window to be ordered'
    - 'Unable to find encoder for type'
    - 'No Encoder found for'
    - 'Undefined function:'
    - 'due to data type mismatch:'
    - '\[INVALID_USAGE_OF_STAR'
    - '\[UNSUPPORTED_SUBQUERY_EXPRESSION'
    - 'Invalid call to \w{1,20} on unresolved object'
  label: Invalid Spark query or closure
  explanation: The job's own code asks Spark for something invalid.
  rerun: will_fail
  owner: job
  next:
    - Open the line that the message points to, and check its last change.
    - For serialization errors, create connections inside mapPartitions and keep the session out of closures.
  examples:
    - 'org.apache.spark.SparkException: Task not serializable'
    - '[PARSE_SYNTAX_ERROR] Syntax error at or near ''FORM''.'

- id: spark-udf-failed
  class: code
  strength: hint
  match:
    - 'Failed to execute user defined function'
    - 'FAILED_EXECUTE_UDF'
    - 'An exception was thrown from (?:a UDF|the Python worker)'
    - 'grows beyond 64 KB'
  label: User function threw
  explanation: The job's own function failed, or its expression is too large to compile.
  rerun: will_fail
  owner: job
  next:
    - Read the exception beneath this one.
    - Test the function on nulls and on the newest input.
  examples:
    - 'org.apache.spark.SparkException: Failed to execute user defined function(Loader$$Lambda: (string) => int)'

- id: spark-setup
  class: config
  strength: certain
  match:
    - 'Failed to find (?:the )?data source'
    - 'DATA_SOURCE_NOT_FOUND'
    - 'Python in worker has different version'
    - 'PYTHON_VERSION_MISMATCH'
    - 'Cannot run program "\S{0,120}python[\d.]{0,5}".{0,200}error=2,'
    - 'A master URL must be set'
    - 'Could not parse Master URL'
    - '(?:System|Executor) memory \d+ must be at least'
    - 'Dynamic allocation of executors requires'
    - 'unresolved dependency: \S{1,200} not found'
    - 'Error: Failed to load class'
    - 'Service ''sparkDriver'' failed after \d+ retries'
    - 'Hive support is required to'
    - '''JavaPackage'' object is not callable'
    - 'org\.apache\.spark\.[\w.]{1,120} does not exist in the JVM'
    - 'Py4JException: Constructor org\.apache\.spark\S{1,120}\(.{0,300}does not exist'
    - 'Service ''(?:SparkUI|sparkMaster|sparkWorker)'' failed after \d+ retries'
    - 'Invalid Spark URL:'
    - 'Cannot load main class from JAR'
    - 'No main class set in JAR'
    - 'Cluster deploy mode is (?:currently )?not (?:supported|applicable|compatible)'
    - 'Could not find valid SPARK_HOME'
    - 'Failed to find Spark (?:jars|assembly)'
    - 'Cannot modify the value of a (?:static|Spark) config'
    - 'Cannot find catalog plugin class'
    - 'Checkpoint directory has not been set'
    - 'checkpointLocation must be specified'
    - 'Log directory specified does not exist'
    - 'Not allowed to specify max heap\(Xmx\)'
    - 'The number of cores per executor .{0,20}has to be >='
    - 'users need to specify all or none for the following options'
    - 'Option ''\w{1,30}'' (?:or ''\w{1,30}'' )?is required'
    - 'Both ''dbtable'' and ''query'' can not be specified'
    - 'Partition column type should be numeric, date, or timestamp'
    - 'DirectByteBuffer\.<init>\(long, ?int\) not available'
    - 'getSubject is (?:not supported|supported only if)'
  label: Spark set-up is wrong
  explanation: A package, interpreter or setting that the job needs is missing or does not suit this Spark version.
  rerun: will_fail
  owner: job
  values:
    source: 'data source:? ([\w.]*\w)'
  next:
    - Compare the submit options (--packages, --master, PYSPARK_PYTHON) with those of the last good run.
    - After an upgrade, match connector versions and review the legacy setting that the message names.
  examples:
    - 'java.lang.ClassNotFoundException: Failed to find data source: kafka.'
    - 'Exception: Python in worker has different version 3.8 than that in driver 3.10'

- id: spark-local-disk
  class: disk
  strength: plausible
  match:
    - 'Failed to create local dir in'
    - 'Failed to create any local dir'
    - 'Failed to create a temp directory \(under'
  label: Spark scratch space unusable
  explanation: The executor cannot create shuffle or spill folders. The disk is full, failed or not writable.
  rerun: may_help
  owner: platform
  values:
    path: 'local dir in (\S*\w)'
  next:
    - Check space, inodes and ownership under spark.local.dir or the YARN local folders.
    - Add scratch space or reduce the shuffle.
  examples:
    - 'java.io.IOException: Failed to create local dir in /data/1/yarn/nm/blockmgr-1/0c.'

- id: spark-checkpoint-conflict
  class: db_lock
  strength: likely
  match:
    - 'Multiple streaming queries are concurrently using'
    - 'Concurrent update to the (?:commit )?log'
    - 'CONCURRENT_STREAM_LOG_UPDATE'
    - 'Another instance of Derby may have already booted'
    - 'iceberg\.exceptions\.CommitFailedException'
    - 'ValidationException: Found conflicting files'
    - 'HoodieWriteConflictException'
  label: Two writers share one store
  explanation: Two jobs are using the same checkpoint, local metastore or table commit at once.
  rerun: may_help
  owner: job
  next:
    - Find the other run and let it finish, or stop it.
    - Give each streaming query its own checkpointLocation, and keep overlapping writers apart.
  warning: Deleting a checkpoint makes the stream skip or repeat data.
  examples:
    - 'java.util.ConcurrentModificationException: Multiple streaming queries are concurrently using hdfs://ns1/chk/orders/offsets'

- id: spark-terminated
  role: symptom
  strength: hint
  match:
    - '(?:ExecutorBackend|Worker|Master|HistoryServer|ApplicationMaster|SignalUtils)\S{0,3} .{0,20}RECEIVED SIGNAL (?:15: SIG)?TERM'
  label: Spark process told to stop
  explanation: An executor, worker or master received SIGTERM. A planned stop and the end of an application look the
    same.
  rerun: may_help
  next:
    - Find who sent the signal in the log of the NodeManager, the Spark worker, systemd or Kubernetes at that time.
  examples:
    - 'ERROR CoarseGrainedExecutorBackend: RECEIVED SIGNAL TERM'
    - 'ERROR Worker: RECEIVED SIGNAL TERM'

- id: spark-no-workers
  class: service_down
  strength: likely
  match:
    - 'alive[ _]?workers"?(?:, value| ?)[:=] ?0\b'
    - '\b0 (?:alive|live) workers'
  label: No Spark workers alive
  explanation: The standalone master has no live worker, so no executor can start.
  rerun: may_help
  owner: platform
  next:
    - Start the workers, and read their logs if they do not register with the master.
  examples:
    - 'Alive Workers: 0'

- id: spark-master-lost
  role: symptom
  class: service_down
  strength: likely
  match:
    - 'Failed to connect to master \S'
    - 'Connection to (?:master|\S{1,120}) failed[!;] waiting for master to reconnect'
    - 'Disconnected from Spark cluster! Waiting for reconnection'
  label: Spark master not answering
  explanation: A worker or a driver cannot reach the standalone master.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'connect to master (?:spark://)?([\w.-]+)'
  next:
    - Check that the master is running, and that the URL is exactly the one that its web page shows.
  examples:
    - 'WARN Worker: Failed to connect to master master-1:7077'

- id: spark-date-rules
  class: data
  strength: hint
  match:
    - 'SparkUpgradeException'
    - 'INCONSISTENT_BEHAVIOR_CROSS_VERSION'
  label: Dates need the legacy rules
  explanation: A date is one that Spark 2 accepted and Spark 3 refuses or reads differently.
  rerun: will_fail
  owner: job
  next:
    - Correct the value or the pattern, or choose a mode with the spark.sql.legacy setting that the message names.
  examples:
    - 'org.apache.spark.SparkUpgradeException: Fail to parse ''1/2/2020'' in the new parser.'

- id: spark-gateway
  role: symptom
  class: config
  strength: hint
  match:
    - 'Java gateway process exited before sending'
    - 'JAVA_GATEWAY_EXITED'
  label: PySpark could not start its JVM
  explanation: The JVM exited before Python could connect. Its reason is printed just above.
  owner: job
  next:
    - Read the lines above this one, then check JAVA_HOME, the Java version and PYSPARK_SUBMIT_ARGS.
  examples:
    - 'RuntimeError: Java gateway process exited before sending its port number'

- id: spark-analysis
  class: code
  strength: hint
  fallback: true
  match:
    - 'AnalysisException:'
    - 'PySpark(?:Type|Value|Attribute|Assertion|NotImplemented)Error'
    - 'FAILED: SemanticException'
    - 'flink\.table\.api\.(?:Validation|Table)Exception'
    - 'SqlValidatorException'
  unless:
    - '(?:Analysis|Semantic)Exception:? .{0,3}(?:java|org)\.[\w.]{1,120}Exception'
  label: Query refused before it ran
  explanation: The engine rejected the statement or the call while planning it.
  rerun: will_fail
  owner: job
  next:
    - Compare the statement with the tables' present schemas, and check what was deployed last.
  examples:
    - 'org.apache.spark.sql.AnalysisException: CSV data source does not support array<string> data type.'

- id: spark-routine
  role: harmless
  match:
    - 'Driver commanded a shutdown'
    - 'Driver from \S{1,120} disconnected during shutdown'
    - 'TaskKilled \((?:another attempt succeeded|Stage finished|Stage cancelled|killed intentionally)'
    - 'Executor (?:killed|is trying to kill|interrupted and killed) task .{0,120}(?:another attempt succeeded|Stage finished)'
    - 'could not bind on port \d+\. Attempting port'
    - 'Executor \d+ on \S{1,120} killed by driver'
    - 'because (?:it has|they have) been idle for'
    - 'Neither spark\.yarn\.jars nor spark\.yarn\.archive is set'
    - 'Truncated the string representation of a plan'
    - 'Failed to get database (?:global_temp|default), returning NoSuchObjectException'
    - 'Version information not found in metastore\. \S{1,60} is not enabled'
    - 'Final app status: SUCCEEDED'
    - 'Exception when trying to compute pagesize'
    - 'resolves to a loopback address'
    - 'No Partition Defined for Window operation'
    - 'Asked to remove non-existent executor'
    - 'Could not find CoarseGrainedScheduler'
    - 'Broadcasting large task binary'
    - 'contains a task of very large size'
    - 'Block rdd_\w+ already exists on this machine'
    - 'Exception while deleting Spark temp dir'
  unless:
    - 'Job aborted|Caused by'
  label: Routine Spark message
  examples:
    - 'INFO CoarseGrainedExecutorBackend: Driver commanded a shutdown'
    - 'WARN TaskSetManager: Lost task 4.1 in stage 2.0 (TID 88): TaskKilled (another attempt succeeded)'
    - 'WARN Utils: Service ''SparkUI'' could not bind on port 4040. Attempting port 4041.'

- id: spark-setting-value
  class: config
  strength: certain
  match:
    - 'INVALID_CONF_VALUE'
    - '(?:Size|Time) must be specified as (?:bytes|seconds)'
    - 'spark\.[\w.]{1,120} should be (?:boolean|int|long|double|one of)'
    - 'Fractional values are not supported'
    - 'Illegal value for config key'
    - 'in spark\.[\w.]{1,120} is invalid'
  label: Spark setting has a bad value
  explanation: Spark cannot parse {value|the value}, given to {setting|one of its settings}.
  rerun: will_fail
  owner: job
  values:
    setting: '(?:config key |config "|\s)(spark\.[\w.]+)(?:"|:| should be| is invalid)'
    value: '(?:Input was:|but was|Failed to parse (?:byte|time) string:|Invalid suffix:|The value) [''"]?([\w.%-]*[\w%])'
  next:
    - Look for {value|the new value} in the job's code, its --conf options and spark-defaults.conf.
    - Sizes and times take whole numbers with a unit, such as 512m or 120s.
  examples:
    - 'java.lang.IllegalArgumentException: spark.sql.adaptive.enabled should be boolean, but was yes'
    - 'NumberFormatException: Time must be specified as seconds (s), milliseconds (ms), microseconds (us)'

- id: spark-application
  role: actor
  match: '\b(?:Master|Worker): (?:Registered app .{1,200} with ID|(?:Launching|Asked to launch) executor|Removing app|Cleaning up local directories for application) (app-\d{14}-\d+)'
  opens: 'launch(?:ing)? executor'
  closes: 'Removing app|Cleaning up local'
  label: application
  values:
    name: '(?:Registered app |launch executor \S+ for )(.{1,200}?)(?: with ID|$)'
  examples:
    - 'INFO Master: Registered app adhoc_report with ID app-20260301020000-0007'
    - 'INFO Worker: Asked to launch executor app-20260301020000-0007/0 for adhoc_report'

- id: spark-scratch
  role: actor
  match: 'DiskBlockManager: Created local directory at (\S+?)(?:/spark-[\w-]+)?(?:/executor-[\w-]+)?/blockmgr-'
  opens: 'Created local'
  label: scratch folder
  examples:
    - 'INFO DiskBlockManager: Created local directory at /data/1/tmp/spark-1f/executor-2a/blockmgr-3c'

- id: spark-output-folder
  class: auth
  strength: plausible
  match:
    - 'Mkdirs failed to create'
  unless:
    - 'No space left|quota'
  label: Cannot create the output folder
  explanation: The job's user may not write there. Less often, the volume is full or read-only, or a file has that name.
  rerun: will_fail
  owner: platform
  values:
    path: 'failed to create (?:directory )?(\S+?)(?:/_temporary\S*)?(?:\s|$)'
  next:
    - As the job's user, check each part of the path with namei -l {path|PATH}
    - If it may write there, run df -h on that folder.
  examples:
    - 'java.io.IOException: Mkdirs failed to create file:/data/marts/sales/_temporary/0 (exists=false, cwd=file:/opt)'

- id: spark-request
  role: actor
  match: 'ResourceProfile created, executor resources: .{0,200}?\bmemory -> name: memory, amount: (\d+)'
  opens: 'ResourceProfile created'
  label: executors of
  examples:
    - 'INFO ResourceProfile: Default ResourceProfile created, executor resources: Map(memory -> name: memory, amount: 1024, script: )'

- id: spark-worker
  role: actor
  match: 'Master: (?:Registering worker|Removing worker \S+ on) ([\w.-]+):\d+'
  opens: 'Registering worker'
  closes: 'Removing worker'
  label: worker
  values:
    cores: 'with (\d+) cores'
    memory: 'cores, ([\d.]+ \w+) RAM'
  examples:
    - 'INFO Master: Registering worker worker-03:38961 with 8 cores, 30.0 GiB RAM'
