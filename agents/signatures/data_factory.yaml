- id: adf-runtime-offline
  class: service_down
  strength: certain
  match:
    - 'Integration Runtime.{0,120}\bis (?:offline|not online|inactive)'
    - '\bSelfHostedIntegrationRuntimeOffline'
    - '\b(?:UserError)?(?:Data)?Gateway(?:Offline|NotOnline)\b'
    - 'DM_GWPipeline_Client_GatewayUnreachable'
    - 'No (?:available|online|active) (?:self-hosted )?integration runtime nodes?'
  label: Self-hosted integration runtime offline
  explanation: No node of the runtime is connected to the service, so its activities cannot start.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'Integration Runtime \W([\w-]+)\W is'
  next:
    - Check that the machine is up and that DIAHostService is running.
    - Read the Integration Runtime event log, and test outbound 443 to *.servicebus.windows.net.
  examples:
    - 'The Self-hosted Integration Runtime ''onprem-ir'' is offline, last connect time is ''03/01/2024 01:52:10''.'

- id: adf-runtime-dependency
  class: config
  strength: certain
  match:
    - 'JreNotFound'
    - 'Java Runtime Environment cannot be found'
    - 'Unable to load DLL ''jvm\.dll'''
    - '(?:UserError)?(?:Odbc|Sap\w{0,12})?DriverNot(?:Found|Installed)\b'
    - 'NotSupported.{0,80}upgrade.{0,40}integration runtime'
  label: Runtime lacks Java or driver
  explanation: The runtime's machine lacks the Java or driver that this format or connector needs.
  rerun: will_fail
  owner: platform
  next:
    - Install a 64-bit JRE or the driver on every node, and set JAVA_HOME.
    - Restart the integration runtime service.
  examples:
    - 'ErrorCode=JreNotFound,''Type=Microsoft.DataTransfer.Common.Shared.HybridDeliveryException,Message=Java Runtime Environment cannot be found on the Self-hosted Integration Runtime machine.'

- id: adf-limit
  class: quota
  match:
    - 'substantial concurrent (?:MappingDataflow|external activity|\w+) executions'
    - 'failures due to throttling under Integration Runtime'
    - 'length of execution ou?t?put is over limit'
    - 'size of (?:the )?lookup activity result exceeds the limitation'
    - 'payload including configurations on activity.{0,60}is too large'
    - 'Exceeded max(?:imum)? (?:number of )?(?:concurrent|queued) (?:pipeline )?runs'
    - '\bREQUEST_LIMIT_EXCEEDED: TotalRequests'
    - 'ErrorCode=\w{0,30}(?:TooManyRequests|Throttl)'
  label: Data Factory limit reached
  explanation: Too many activities ran at once on the runtime, or one activity's output is over its size limit.
  rerun: may_help
  owner: platform
  next:
    - Lower the ForEach batchCount, or spread the work over more runtimes.
    - Page large lookups, or pass the data through storage.
  examples:
    - 'There are substantial concurrent MappingDataflow executions which is causing failures due to throttling under Integration Runtime ''AutoResolveIntegrationRuntime''.'
    - 'The length of execution output is over limit (around 4MB currently).'

- id: adf-source-missing
  class: data
  strength: plausible
  match:
    - 'UserError(?:Source(?:Blob|Data|File)?NotExist|FileNotFound)'
    - 'ErrorCode=(?:Sftp|Ftp)?(?:Path|File)NotFound'
    - 'The required Blob is missing'
    - 'DF-Executor-(?:InvalidPath|SourceInvalidPayload)\b'
    - 'DF-File-InvalidSparkFolder'
    - 'Path \S+ does not resolve to any file'
    - 'ADLS Gen2 operation failed for: .{0,80}''NotFound'''
  label: Source file not found
  explanation: The file or folder that the activity reads was not there.
  rerun: will_fail
  owner: supplier
  values:
    path: 'path: ?''?([^\s,'']+)'
  next:
    - Compare the resolved path in the activity's input with what is in the store.
    - If the file comes late, wait for it with a Validation activity or an event trigger.
  examples:
    - 'ErrorCode=UserErrorSourceBlobNotExist,Message=The required Blob is missing. ContainerName: raw, path: raw/orders/2024-03-01.csv'
    - 'ErrorCode=SftpPathNotFound,Message=Can''t find SFTP path ''/out/orders.csv''.'

- id: adf-malformed-file
  class: data
  strength: certain
  match:
    - 'DelimitedText(?:MoreColumnsThanDefined|ColumnNameNotAllowNull|BadDataDetected)'
    - 'found more columns than expected column count'
    - 'UserErrorSourceDataContains(?:More|Less)Columns'
    - 'ErrorCode=(?:JsonInvalidDataFormat|XmlInvalid|ParquetInvalidFile|ParquetInvalidColumnName|ExcelInvalidSheet|ExcelUnsupportedFormat|InvalidDataFormat)'
    - 'UserError(?:InvalidJsonDataFormat|UnzipInvalidFile|InvalidDataFormat)'
    - 'Malformed records are detected in schema inference'
    - '-MalformedFile\b'
    - '-WrongDocumentForm\b'
    - 'CsvHelper\.BadDataException'
    - 'ErrorCode=(?:Avro|Orc|Parquet|Json|Xml|Excel)\w{0,20}(?:InvalidData|Corrupt|DuplicateColumn|NotSupportedType|UnsupportedType)'
    - 'ErrorCode=\w{0,20}Duplicate\w{0,12}Column'
    - 'DelimitedTextIncorrectRowDelimiter'
    - 'DelimitedTextTooLargeColumnCount'
  label: Source file is malformed
  explanation: The file does not parse with the dataset's format settings.
  rerun: will_fail
  owner: supplier
  values:
    path: 'source ''([^'']+)'' with row'
    row: 'row number (\d+)'
  next:
    - Open the file at that row and look for stray delimiters, quotes or line breaks.
    - Have the supplier resend it, or correct the dataset's quote and escape characters.
  warning: Skipping incompatible rows loses them unless session logging is on.
  examples:
    - 'ErrorCode=DelimitedTextMoreColumnsThanDefined,Message=Error found when processing ''Csv/Tsv Format Text'' source ''orders.csv'' with row number 412: found more columns than expected column count 9.'

- id: adf-value-does-not-fit
  class: data
  strength: certain
  match:
    - '\bTypeConversionFailure'
    - 'Exception occurred when converting value'
    - 'UserErrorInvalidDataValue'
    - 'SqlBulkCopyInvalidColumnLength'
    - 'invalid column length from the bcp client'
    - 'Column ''[^'']+'' does not allow DBNull'
    - 'from the data source cannot be converted to type'
    - '\bDataTypeNotSupported'
    - 'DF-Executor-(?:InvalidType|AssertFailure)\b'
    - 'ParquetDateTimeExceedLimit'
  label: Value does not fit column
  explanation: A source value is too long, null or of the wrong type for its target column.
  rerun: will_fail
  owner: supplier
  values:
    column: 'column (?:name )?''([^'']+)'''
  next:
    - Find the rows that hold the value named in the message.
    - Correct the data, widen the column, or set the format in typeConversionSettings.
  examples:
    - 'ErrorCode=TypeConversionFailure,Message=Exception occurred when converting value ''n/a'' for column name ''quantity'' from type ''String'' to type ''Int32''.'

- id: adf-column-missing
  class: data
  strength: plausible
  match:
    - 'UserErrorInvalidColumn(?:Name|MappingColumnNotFound|MappingColumnCountMismatch)'
    - 'MappingColumnNameNotFound'
    - 'SqlColumnNameNotExist'
    - '\bSqlColumnNameMismatchByCaseSensitive'
    - 'DF-Executor-Column(?:Unavailable|NotFound)'
    - 'Column name used in expression is unavailable or invalid'
    - 'Column ''[^'']+'' specified in column mapping cannot be found'
  label: Mapped column is missing
  explanation: The mapping names a column that the source or sink no longer has.
  rerun: will_fail
  owner: supplier
  values:
    column: 'Column ''([^'']+)'''
  next:
    - Compare the current header or table with the activity's mapping.
    - Have the change undone, or import the schema again and update the mapping.
  examples:
    - 'ErrorCode=UserErrorInvalidColumnMappingColumnNotFound,Message=Column ''customer_ref'' specified in column mapping cannot be found in source data.'

- id: adf-credentials
  class: auth
  strength: likely
  match:
    - 'SftpAuthenticationFailure'
    - 'Renci\.SshNet\.Common\.SshAuthenticationException'
    - 'Sftp(?:PermissionDenied|InvalidHostKeyFingerprint)'
    - '\bSqlUnauthorizedAccess'
    - '\bAdlsGen2ForbiddenError'
    - 'UserErrorFailedToGetAccessToken'
    - 'FailedToGetAccessTokenBy(?:ServicePrincipal|MSI)'
    - 'ErrorCode=\w{0,40}(?:AuthenticationFail|AuthFailed|InvalidCredential|Unauthorized)'
    - 'remote server returned an error: \((?:401|530)\)'
    - 'Failed to decrypt.{0,60}credential'
    - '\bINVALID_LOGIN: '
  label: Linked service credentials rejected
  explanation: The other side did not accept the linked service's credential, or the account lacks rights there.
  rerun: will_fail
  owner: platform
  next:
    - Run Test connection on the linked service, using the same runtime.
    - Update the password, key or fingerprint, or grant the factory's managed identity access.
  examples:
    - 'ErrorCode=SftpAuthenticationFailure,Message=Meet authentication failure when connect to Sftp server ''sftp.example.com'' using ''Basic'' authentication type.'

- id: adf-expression
  class: code
  strength: plausible
  match:
    - 'The expression ''.{0,400}'' cannot be evaluated because'
    - 'Unable to process template language expressions'
    - 'The (?:template language )?function ''\w+'' (?:expects|was invoked with|is not defined)'
    - 'ErrorCode=InvalidTemplate'
    - 'The variable ''[^'']+'' of type ''\w+'' cannot be initialized or updated'
    - 'DF-Executor-(?:ParseError|ImplicitCartesian)'
  label: Pipeline expression is invalid
  explanation: An expression refers to something that is absent at run time, or passes the wrong type.
  rerun: will_fail
  owner: job
  values:
    property: 'property ''([^'']+)'' doesn'
  next:
    - Compare the expression with the earlier activity's real output; an empty lookup has no firstRow.
    - Guard optional properties with ?. or contains().
  examples:
    - 'The expression ''activity(''Lookup'').output.firstRow.day'' cannot be evaluated because property ''firstRow'' doesn''t exist'

- id: adf-setup
  class: config
  strength: likely
  match:
    - 'ErrorCode=\w{0,40}(?:InvalidConnectionString|InvalidDbConnectionString|MissingRequiredProperty|InvalidParameter|PropertyNotProvided|InvalidPropertyValue)'
    - 'No value provided for Parameter'
    - '\bDF-\w{2,20}-Invalid(?:Account|Storage|Staging|Blob|Gen2)\w{0,30}Configuration'
    - 'DF-Executor-(?:StoreIsNotDefined|InvalidStageConfiguration)'
    - '\bSqlParallelFailedToDetectPartitionColumn'
    - 'Format of the initialization string does not conform to specification'
    - '\bSftpPortOutOfRange'
    - '\bWildcardPathSinkNotSupported'
    - 'ErrorCode=SqlInvalidDbStoredProcedure'
    - 'ErrorCode=\w{0,30}(?:KeyColumnsNotSpecified|MissingKeyColumns|MissingTargetForMultiTargetLookupField|InvalidAuthenticationType)'
    - 'invalid reference ''[^'']{1,200}'''
  label: Dataset or linked service misconfigured
  explanation: A required setting or parameter is missing or invalid.
  rerun: will_fail
  owner: job
  next:
    - Read the resolved values in the activity's input.
    - Compare the trigger's parameters and the linked service with the last good deployment.
  examples:
    - 'ErrorCode=UserErrorInvalidDbConnectionString,Message=Format of the initialization string does not conform to specification starting at index 0.'

- id: adf-dataflow-memory
  class: oom
  strength: certain
  match:
    - 'DF-Executor-OutOfMemory'
    - 'Cluster ran into out of memory issue during execution'
  label: Data flow out of memory
  explanation: The data flow's Spark cluster ran out of memory.
  rerun: will_fail
  owner: job
  next:
    - Use an integration runtime with more cores.
    - Turn off broadcast on large joins and avoid single-partition steps.
  examples:
    - '{"StatusCode":"DF-Executor-OutOfMemoryError","Message":"Cluster ran into out of memory issue during execution"}'

- id: adf-dataflow-disk
  class: disk
  strength: certain
  match:
    - 'DF-Executor-OutOfDiskSpace'
  label: Data flow out of disk
  explanation: Shuffle or spill filled the data flow cluster's local disks.
  rerun: will_fail
  owner: job
  next:
    - Use an integration runtime with more cores.
    - Filter earlier, and look for a join that multiplies rows.
  examples:
    - '{"StatusCode":"DF-Executor-OutOfDiskSpaceError","Message":"Internal server error"}'

- id: adf-dataflow-broadcast
  class: config
  strength: plausible
  match:
    - 'DF-Executor-Broadcast(?:Timeout|Failure)'
    - 'Broadcast join timeout error'
  label: Data flow broadcast too large
  explanation: The stream chosen for broadcast was too slow or too large to send.
  rerun: will_fail
  owner: job
  next:
    - Set Broadcast to Off on the Optimize tab of the join, lookup or exists step.
    - Or broadcast only the smaller side.
  examples:
    - '{"StatusCode":"DF-Executor-BroadcastTimeout","Message":"Broadcast join timeout error"}'

- id: adf-file-in-use
  class: db_lock
  strength: likely
  match:
    - 'The process cannot access the file.{0,300}being used by another process'
    - 'UserErrorSourceFileChanged'
    - '\bAdlsGen2\w{0,20}Conflict'
  label: File changed or locked
  explanation: Another process was still writing or holding the file.
  rerun: may_help
  owner: supplier
  next:
    - Have the producer write under a temporary name and rename when done.
    - Add a retry interval, and keep parallel copies off the same file.
  examples:
    - 'System.IO.IOException: The process cannot access the file ''\\files\out\orders.csv'' because it is being used by another process.'

- id: adf-cannot-connect
  role: symptom
  class: network
  strength: hint
  match:
    - 'ErrorCode=\w{0,30}FailedToConnect'
    - '\bSqlFailedToConnect'
    - 'Cannot connect to SQL Database'
    - '\bSqlOpenConnectionTimeout'
    - 'Meet network issue when connect to Sftp server'
    - '\bUserErrorFailedToConnect'
  label: Connector could not connect
  explanation: The connector could not open a connection. The advice about firewalls is printed whatever the reason, including a wrong password.
  remote: true
  values:
    host: '(?:SQL Database: |Sftp server )''([^'']+)'''
  next:
    - Read the innermost Message and any SQL error number.
    - Run Test connection on the linked service, using the same runtime.
  examples:
    - 'ErrorCode=SqlFailedToConnect,Message=Cannot connect to SQL Database: ''acme-sql.database.windows.net'', Database: ''sales'', User: ''etl''.'

- id: adf-connector-failed
  role: symptom
  match:
    - 'ErrorCode=\w{0,40}OperationFailed'
    - 'ErrorCode=(?:ParquetJavaInvocationException|UserErrorJavaInvocationException|UserErrorFailedFileOperation|RestCallFailedWith\w{1,20}|RestSourceCallFailed|HttpFileFailedToRead|HttpRequestFailedWith\w{1,20}|FailedDbOperation)'
    - 'Failure happened on ''(?:Source|Sink)'' side'
    - '\bHybridDeliveryException'
    - '\bDFExecutorUserError'
    - 'DF-Executor-(?:InternalServerError|DriverError|UserError)'
  label: Connector operation failed
  explanation: This code says only where the activity failed. The reason is in the innermost message.
  values:
    side: 'happened on ''(\w+)'' side'
  next:
    - Read the last Message= or reason in the activity's error.
    - Pull the source's or sink's own log for that minute.
  examples:
    - 'Failure happened on ''Sink'' side. ErrorCode=SqlOperationFailed,Message=A database operation failed'

- id: adf-activity-failed
  role: symptom
  match:
    - 'Operation on target .{1,120} failed'
    - 'Activity failed because an inner activity failed'
    - '\bActionTimedOut\b'
    - 'Activity timed out'
  label: Pipeline activity failed
  explanation: A pipeline reports that one of its activities failed or ran out of time.
  values:
    activity: 'on target (.{1,120}?) failed'
  next:
    - Open the innermost failed activity run and read its error.
    - For a timeout, check whether it was queued on its integration runtime.
  examples:
    - 'Operation on target Copy orders failed: Activity failed because an inner activity failed'
