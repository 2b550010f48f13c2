- id: hive-metastore-down
  class: service_down
  strength: plausible
  match:
    - 'Could not connect to meta ?store using any of the URIs'
    - 'Failed to connect to the MetaStore Server'
    - 'Failed connecting to Hive metastore'
  unless:
    - 'GSS initiate failed|UnknownHostException|NoRouteToHost'
  label: Hive metastore unreachable
  explanation: The client could not open a connection to any metastore.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'thrift://([\w.-]+)'
  next:
    - Check that the metastore is running and listening on 9083, and read the end of its log.
    - Check its backing database and hive.metastore.uris.
  examples:
    - 'MetaException(message:Could not connect to meta store using any of the URIs provided: thrift://master01:9083)'

- id: hive-server-down
  role: symptom
  class: service_down
  strength: likely
  match:
    - 'Could not open client transport (?:with JDBC Uri|for any of the Server URI)'
    - 'Unable to read HiveServer2 (?:configs|uri) from ZooKeeper'
    - 'Could not open connection to the HS2 server'
    - 'No LLAP Daemons are running'
  label: HiveServer2 connection failed
  explanation: The client could not open a session. The end of the message tells whether the server is down or refused
    the login.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'jdbc:hive2://([\w.-]+)'
  next:
    - Check that HiveServer2 is running and registered in ZooKeeper.
    - Read its log at the time of the attempt.
  examples:
    - 'Error: Could not open client transport with JDBC Uri: jdbc:hive2://master02:10000/default'

- id: hive-wrapper
  role: symptom
  strength: hint
  match:
    - 'Execution Error, return code -?\d+ from'
    - 'Unable to instantiate \S{0,80}MetaStoreClient'
    - 'MetaStoreClient lost connection'
    - 'thrift\.transport\.TTransportException'
    - 'Invalid (?:Session|Operation)Handle'
    - 'Hive Runtime Error while (?:processing|closing)'
    - 'Query timed out after \d+ seconds'
  label: Hive statement failed
  explanation: Hive reports that a step or connection failed, without the reason.
  next:
    - Find the query ID in the HiveServer2 log and read the first exception; check the metastore's log too.
    - For a Tez or MapReduce task, run yarn logs -applicationId ID.
  examples:
    - 'FAILED: Execution Error, return code 2 from org.apache.hadoop.hive.ql.exec.tez.TezTask'

- id: hive-lock
  class: db_lock
  strength: certain
  match:
    - 'Locks on the underlying objects cannot be acquired'
    - 'Lock acquisition for .{0,600}timed out'
    - 'conflicting lock present for'
    - 'Unable to acquire (?:IMPLICIT|EXPLICIT), \w+ lock'
    - 'Aborting \[?txnid:\d+.{0,40}due to a write conflict'
    - 'Attempt to acquire compile lock timed out'
  label: Hive lock not acquired
  explanation: Another statement holds a lock on the table or partition, or wrote to it first.
  rerun: may_help
  owner: job
  values:
    table: 'lock present for (\S+)'
  next:
    - Run SHOW LOCKS and SHOW TRANSACTIONS to find the holder.
    - Wait for it, or use ABORT TRANSACTIONS if its client is gone.
  warning: Deleting lock rows from the metastore or turning concurrency off can corrupt transactional tables.
  examples:
    - 'FAILED: Error in acquiring locks: Locks on the underlying objects cannot be acquired. retry after some time'
    - 'conflicting lock present for sales@orders mode EXCLUSIVE'

- id: hive-transaction-aborted
  class: db_lock
  strength: hint
  match:
    - 'TxnAbortedException'
    - 'NoSuch(?:Lock|Txn)Exception'
    - 'Transaction txnid:\d+ already aborted'
  label: Hive transaction timed out
  explanation: The metastore ended the transaction or lock, usually because heartbeats stopped.
  rerun: may_help
  next:
    - Look for a pause in the client or the metastore longer than hive.txn.timeout.
    - Check whether someone aborted it, then rerun.
  examples:
    - 'TxnAbortedException(message:Transaction txnid:5120 already aborted)'

- id: hive-mapjoin-memory
  class: oom
  strength: certain
  match:
    - 'MapJoinMemoryExhaustion(?:Exception|Error)'
    - 'return code 3 from \S{0,60}MapredLocalTask'
    - 'Hash table loading exceeded memory limits'
  label: Map join out of memory
  explanation: The table that Hive chose to hold in memory for a join is too large.
  rerun: will_fail
  owner: job
  next:
    - Refresh statistics with ANALYZE TABLE, and lower hive.auto.convert.join.noconditionaltask.size.
    - For this query, set hive.auto.convert.join=false or raise hive.tez.container.size.
  examples:
    - 'org.apache.hadoop.hive.ql.exec.mapjoin.MapJoinMemoryExhaustionError: Hash table loading exceeded memory limits for input: Map 2'

- id: hive-limits
  class: quota
  strength: plausible
  match:
    - 'tried to create too many dynamic partitions'
    - 'Number of dynamic partitions (?:created is \d+|exceeded)'
    - 'total number of created files now is \d+, which exceeds'
    - 'Number of partitions scanned .{0,160}exceeds limit'
    - 'Connection limit per \w+.{0,20} reached'
    - 'The background threadpool cannot accept new task'
    - 'Task has been rejected by ExecutorService'
    - 'Too many sessions? (?:are )?open'
  label: Hive partition or session limit
  explanation: The statement or user went past a limit on partitions, files or sessions.
  rerun: will_fail
  owner: job
  values:
    limit: '(?:set to:?|more than|limit:) (\d+)'
  next:
    - For partitions, check that the partition column is last in the SELECT and has the values you expect.
    - Close idle sessions, or raise the limit named, such as hive.exec.max.dynamic.partitions.pernode.
  examples:
    - '[Error 20004]: Fatal error occurred when node tried to create too many dynamic partitions. Maximum was set to 100 partitions per node'

- id: hive-denied
  class: auth
  strength: certain
  match:
    - 'HiveAccessControlException'
    - 'SemanticException No valid privileges'
    - 'Authorization failed:No privilege'
    - 'does not have privileges for (?:QUERY|CREATE|ALTER|DROP|SWITCH|LOAD)'
  label: Hive privilege missing
  explanation: No policy gives this user the privilege that the statement needs.
  rerun: will_fail
  owner: platform
  values:
    principal: 'user \[([^\]]+)\]'
    access: 'have \[([^\]]+)\]'
    resource: 'privilege on \[([^\]]+)\]'
  next:
    - Find the denial in Ranger's audit and check the user's groups.
    - Ask the data's owner for the privilege.
  examples:
    - 'HiveAccessControlException Permission denied: user [etl] does not have [SELECT] privilege on [sales/orders/*]'

- id: hive-object-missing
  class: data
  strength: plausible
  match:
    - '\[Error 1000[1246]\]'
    - '\[Error 10072\]'
    - 'SemanticException.{0,60}(?:Table not found|Partition not found|Invalid column reference|Invalid table alias)'
    - 'InvalidTableException: Table not found'
    - 'Cannot insert into target table because column number/types are different'
    - 'The following columns have types incompatible with the existing columns'
    - 'SemanticException.{0,300}No files matching path'
  label: Hive table or column missing
  explanation: A table, partition, column or file that the statement names is absent or has changed.
  rerun: will_fail
  owner: supplier
  values:
    table: 'Table not found ''?([\w.]+)'
    column: 'column reference ''([\w.]+)'
  next:
    - Check it with DESCRIBE and SHOW PARTITIONS, in the right database.
    - Ask whether the upstream load ran or the schema changed.
  examples:
    - 'FAILED: SemanticException [Error 10001]: Line 1:14 Table not found ''orders'''
    - 'FAILED: SemanticException [Error 10004]: Line 1:7 Invalid table alias or column reference ''region_id'''

- id: hive-bad-rows
  class: data
  strength: plausible
  match:
    - 'serde2\.SerDeException'
    - '(?:hadoop|serde2)\.io\.\w+ cannot be cast to (?:class )?org\.apache\.hadoop'
    - 'vector\.\w+ColumnVector cannot be cast to'
    - 'Cannot inspect org\.apache\.hadoop\.\S{0,30}io\.'
    - 'Row is not a valid JSON Object'
    - 'The file that you are trying to load does not match the file format'
    - 'DataConstraintViolationError'
    - 'Cardinality Violation in Merge statement'
    - 'Bucketed (?:table metadata is not correct|tables do not support INSERT INTO)'
    - 'Unexpected partition key .{1,80} found at'
    - 'Found unknown bucket file'
  unless:
    - 'ClassNotFoundException'
  label: Rows do not fit table
  explanation: The files hold rows or types that do not match the table's definition or constraints.
  rerun: will_fail
  owner: supplier
  next:
    - Find the file or row in the failed task's log and compare it with DESCRIBE FORMATTED for that partition.
    - Correct or set aside that data; for a MERGE, remove duplicate source keys.
  examples:
    - 'java.lang.ClassCastException: org.apache.hadoop.io.LongWritable cannot be cast to org.apache.hadoop.io.IntWritable'

- id: hive-sql-error
  class: code
  strength: plausible
  match:
    - 'ParseException line \d+:\d+'
    - '\[Error 100(?:07|11|14|15|16|25)\]'
    - 'Expression not in GROUP BY key'
    - '\[Error 2000[013]\]'
    - 'SemanticException.{0,80}(?:Unsupported SubQuery Expression|Ambiguous (?:column reference|table alias)|No matching method for|Schema of both sides of union should match|Not yet supported place for UDAF)'
  label: Invalid Hive statement
  explanation: The statement has a syntax or meaning error, or its transform script failed.
  rerun: will_fail
  owner: job
  next:
    - Read the statement at the line and position given, after variables were filled in.
    - Check for an empty variable or a newly reserved word.
  examples:
    - 'FAILED: ParseException line 3:7 cannot recognize input near ''FORM'' ''orders'' ''<EOF>'''

- id: hive-settings
  class: config
  strength: likely
  match:
    - 'Dynamic partition strict mode requires'
    - 'No partition predicate (?:found )?for Alias'
    - 'Cartesian products are disabled for safety reasons'
    - 'Cannot modify \S{1,120} at runtime'
    - 'using transaction manager that does not support these operations'
    - 'This command is not allowed on an ACID table'
    - 'Attempt to do update or delete on table .{1,120} that (?:is not|does not)'
    - 'failed strict managed table checks'
    - 'does not appear to support.{0,60}(?:insert-only|capabilit)'
    - 'client does not have.{0,60}(?:insert-only|capabilit)'
    - 'hive configuration \S{1,120} does not exists'
    - 'Cannot validate serde'
    - 'SemanticException.{0,20}(?:Order by-s without limit|Queries against partitioned tables without a partition filter)'
    - 'Dynamic partition is disabled'
    - 'Unrecognized Hadoop major version number'
    - 'Error in loading storage handler'
    - 'Failed to get schema version'
  label: Hive setting blocks the statement
  explanation: A session, server or table setting does not allow this statement.
  rerun: will_fail
  values:
    setting: 'Cannot modify (\S+) at runtime'
  next:
    - Set the option named for the session, or have it added to hive.security.authorization.sqlstd.confwhitelist.append.
    - For transactional tables, use DbTxnManager and a client that supports them.
  examples:
    - 'Error: Cannot modify mapreduce.job.queuename at runtime. It is not in list of params that are allowed to be modified at runtime'

- id: hive-schema-version
  class: config
  match:
    - 'Hive Schema version \S{1,30} does not match metastore'
    - 'MetaException\(message:Version information not found in metastore'
    - 'Metastore schema version is not compatible'
    - 'Required table missing ?: '
    - 'TApplicationException: Invalid method name'
    - 'Required field ''client_protocol'' is unset'
    - 'DatastoreDriverNotFoundException'
  label: Metastore version mismatch
  explanation: The client, the metastore and its database are not at matching versions, or the database driver is
    missing.
  rerun: will_fail
  owner: platform
  next:
    - Run schematool -info and compare the client's version with the server's.
    - Back up the database, then run schematool -upgradeSchema or use a matching client.
  warning: Turning off hive.metastore.schema.verification hides the mismatch and can damage the metadata.
  examples:
    - 'org.apache.thrift.TApplicationException: Invalid method name: ''get_table_req'''

- id: hive-routine
  role: harmless
  match:
    - 'HiveConf of name \S{1,120} does not exist'
    - 'Hive-on-MR is deprecated'
    - 'AlreadyExistsException\(message:Database default already exists'
    - 'TSaslTransportException: No data or no sasl data in the stream'
    - 'which: no hbase in'
  label: Routine Hive message
  examples:
    - 'WARN conf.HiveConf: HiveConf of name hive.stats.jdbc.timeout does not exist'
