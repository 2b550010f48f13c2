- id: sqlserver-log-full
  class: disk
  strength: certain
  match:
    - 'transaction log for database .{1,130} is full'
    - '(Error:|Msg) 9002,'
    - '(SqlErrorNumber=|Error Number: ?)9002\b'
  label: Transaction log is full
  explanation: The log cannot grow or be reused. The message names what is holding it.
  rerun: will_fail
  owner: platform
  values:
    database: 'for database ''([^'']{1,128})'''
    reason: 'due to ''(\w{1,40})'''
  next:
    - Read log_reuse_wait_desc in sys.databases.
    - Back the log up, end the open transaction or repair the replica, as it indicates.
  warning: >-
    Switching to SIMPLE recovery breaks point-in-time restore, and deleting the log file can lose the database.
  examples:
    - 'The transaction log for database ''sales'' is full due to ''LOG_BACKUP''.'

- id: sqlserver-data-full
  class: disk
  strength: certain
  match:
    - 'Could not allocate (space for object|a new page for database)'
    - 'has reached its size quota'
    - 'elastic pool has reached its storage limit'
    - 'operating system error 112\b'
    - 'because of excessive (TEMPDB|transaction log space) usage'
    - '(Error:|Msg) (1101|1105|3958|40544),'
    - '(SqlErrorNumber=|Error Number: ?)(1101|1105|3958|40544|40551|40552)\b'
  label: Database or tempdb is full
  explanation: A filegroup, tempdb or the volume under it has no room left.
  rerun: will_fail
  owner: platform
  next:
    - Check sys.database_files and the volume's free space.
    - Grow the files or the tier; for tempdb, find the query in sys.dm_db_task_space_usage.
  examples:
    - 'Could not allocate space for object ''dbo.orders'' in database ''sales'' because the ''PRIMARY'' filegroup is full.'

- id: sqlserver-corruption
  class: disk
  strength: certain
  match:
    - 'logical consistency-based I/O error'
    - 'operating system returned error .{1,200} to SQL Server during a'
    - '(Error:|Msg) (823|824|825|829|5180|9001|3414),'
    - 'CHECKDB found \d{1,9} allocation errors and [1-9]'
  label: SQL Server storage fault
  explanation: A page could not be read, or came back damaged.
  rerun: will_fail
  owner: platform
  next:
    - Run DBCC CHECKDB, and read msdb.dbo.suspect_pages and the system event log.
    - Restore the pages or the database from a backup.
  warning: REPAIR_ALLOW_DATA_LOSS deletes whatever it cannot repair.
  examples:
    - 'Error: 824, Severity: 24, State: 2.'

- id: sqlserver-slow-io
  class: disk
  strength: hint
  match:
    - 'I/O requests taking longer than \d{1,3} seconds'
  label: Storage is stalling
  explanation: Reads or writes took more than 15 seconds.
  owner: platform
  next:
    - Check sys.dm_io_virtual_file_stats.
    - Check the volume's IOPS and throughput caps.
  examples:
    - 'SQL Server has encountered 12 occurrence(s) of I/O requests taking longer than 15 seconds to complete'

- id: sqlserver-locks
  class: db_lock
  strength: certain
  match:
    - 'chosen as the deadlock victim'
    - 'Lock request time ?out period exceeded'
    - 'Snapshot isolation transaction aborted due to update conflict'
    - '(Error:|Msg) (1205|1222|3960), (Level|Severity)'
    - '(SqlErrorNumber=|Error Number:)(1205|1222|3960|3961)\b'
    - '\bMsg (1205|1222|3960|3961), \w{4,10} \d\d, '
    - '\((1205|1222|3960)\) \(SQL(Exec|Fetch|More)'
    - 'because a lock could not be placed on database'
    - 'Exclusive access could not be obtained because the database is in use'
    - 'has been modified by a DDL statement in another concurrent transaction'
  label: SQL Server deadlock or blocking
  explanation: Another transaction held or changed what this one needed.
  rerun: may_help
  owner: job
  next:
    - Read the deadlock graph in the system_health session, or blocking_session_id in sys.dm_exec_requests.
    - Retry, and shorten or reorder the transactions.
  warning: NOLOCK can return missing or duplicated rows.
  examples:
    - 'Transaction (Process ID 71) was deadlocked on lock resources with another process and has been chosen as the deadlock victim.'

- id: sqlserver-memory
  class: oom
  strength: certain
  match:
    - 'insufficient (system )?memory in resource pool'
    - 'insufficient memory available in the buffer pool'
    - 'waiting for memory resources to execute the query'
    - 'sql server process memory has been paged out'
    - '(Error:|Msg) (701|802|8645|8651|17890),'
    - '(SqlErrorNumber=|Error Number: ?)(701|802|8645|8651|40553)\b'
  label: SQL Server is short of memory
  explanation: A query could not get the memory that it needed.
  rerun: may_help
  owner: platform
  next:
    - Check sys.dm_exec_query_memory_grants and sys.dm_os_memory_clerks.
    - Tune the largest grant, and check max server memory against the host.
  examples:
    - 'There is insufficient system memory in resource pool ''default'' to run this query.'

- id: sqlserver-scheduler
  class: cpu
  strength: likely
  match:
    - 'appears to be non-yielding on Scheduler'
    - 'have not been picked up by a worker thread'
  label: SQL Server scheduler stalled
  explanation: Workers are not yielding, or none is free to take new work.
  owner: platform
  next:
    - Check CPU use, and runnable_tasks_count in sys.dm_os_schedulers.
    - Look for a long blocking chain that holds the workers.
  examples:
    - 'Process 0:0:0 (0x1a2c) Worker 0x000001 appears to be non-yielding on Scheduler 3.'

- id: sqlserver-limits
  class: quota
  strength: certain
  match:
    - 'The (request|session|worker) limit for the (database|elastic pool) is \d'
    - 'The service is currently busy\. Retry the request'
    - 'server is currently too busy to support requests'
    - 'prior to obtaining a connection from the pool'
    - 'maximum number of .{1,12} user connections has already been reached'
    - '(Error:?|Msg|Error Number:) ?(10928|10929|10936|40501|49918|49919|49920)\b'
    - 'SqlErrorNumber=(10928|10929|10936|40501|4991[89]|49920)\b'
  label: Session or tier limit reached
  explanation: The database's service tier or the client's pool allows no more requests.
  rerun: may_help
  owner: platform
  values:
    limit: 'limit for the (?:database|elastic pool) is (\d{1,8})'
  next:
    - Check sys.dm_db_resource_stats, and look for blocking or unclosed connections.
    - Lower the concurrency or raise the tier.
  examples:
    - 'Resource ID : 1. The request limit for the database is 200 and has been reached.'

- id: sqlserver-unavailable
  class: service_down
  strength: likely
  match:
    - 'Database .{1,130} on server .{1,200} is not currently available'
    - 'is participating in an availability group and is currently not accessible'
    - 'Unable to access availability database'
    - 'Database .{1,130} (is being recovered|cannot be opened)'
    - 'SHUTDOWN is in progress'
    - 'SQL Server is terminating (in response|because|due)'
    - 'Cannot connect to database when it is paused'
    - 'lease between availability group .{1,200} has expired'
    - '(Error:?|Msg|Error Number:) ?(40613|40197|42108|42109)\b'
    - 'SqlErrorNumber=(40613|40197|40892|4210[89]|976|983|6005)\b'
  label: SQL Server database unavailable
  explanation: The database is paused, failing over, recovering or stopped.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'on server ''([^'']{1,200})'''
  next:
    - Check state_desc in sys.databases, and the availability group or Azure Resource Health.
    - Retry with backoff once it is online.
  examples:
    - 'Database ''sales'' on server ''sql01'' is not currently available. Please retry the connection later.'

- id: sqlserver-firewall
  class: network
  strength: certain
  match:
    - 'Client with IP address .{1,60} is not allowed to access the server'
    - 'denied (since|because) Deny Public Network Access is set'
    - '(SqlErrorNumber=|Error Number:)(40615|40914|47073)\b'
    - '\bMsg (40615|40914|47073), \w{4,10} \d\d, '
  label: Azure SQL firewall blocks client
  explanation: The server's network rules do not admit the client's address.
  rerun: will_fail
  owner: platform
  values:
    address: 'IP address ''([^'']{1,50})'''
  next:
    - Check whether the client's outbound address changed.
    - Add a firewall or virtual network rule, or use the private endpoint.
  examples:
    - 'Cannot open server ''sql01'' requested by the login. Client with IP address ''203.0.113.7'' is not allowed to access the server.'

- id: sqlserver-unreachable
  class: network
  strength: plausible
  match:
    - 'network-related or instance-specific error'
    - 'Login timeout expired'
    - 'The TCP/IP connection to the host .{1,200} has failed'
    - 'Adaptive Server is unavailable or does not exist'
    - 'TCP Provider: (Error code 0x2AF9|The wait operation timed out)'
  unless:
    - 'refused|0x2749'
  label: SQL Server unreachable
  explanation: The client got no answer from the server's address.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'to the host ([\w.-]{1,200})'
  next:
    - Test the name and port 1433 from the client.
    - Check the firewall, that the service is running, and SQL Browser for a named instance.
  examples:
    - '[HYT00] [Microsoft][ODBC Driver 18 for SQL Server]Login timeout expired (0) (SQLDriverConnect)'
    - 'The TCP/IP connection to the host sql01.example.com, port 1433 has failed. Error: "connect timed out."'

- id: sqlserver-access
  class: auth
  strength: certain
  match:
    - 'Login failed for user'
    - 'Cannot open database .{1,130} requested by the login'
    - 'permission was denied on the (object|column|database)'
    - 'permission denied in database'
    - 'is not able to access the database .{1,130} under the current security context'
    - 'Cannot generate SSPI context'
    - 'SSPI handshake failed'
    - 'The login is from an untrusted domain'
    - 'certificate chain was issued by an authority that is not trusted'
    - 'do not have permission to use the bulk load'
    - '(Error:|Msg) (18456|18452|18486|18487|18488),'
    - '(SqlErrorNumber=|Error Number:)(18456|18452|1848[678]|229|230|262|916|4060|4834)\b'
    - '\bMsg (18456|18452|1848[678]|229|230|262|916|4060|4834), \w{4,10} \d\d, '
    - '\((18456|18452|4060)\) \(SQLDriverConnect'
  label: SQL Server access denied
  explanation: The login was rejected, or lacks a permission on the database or object.
  rerun: will_fail
  owner: job
  values:
    user: 'for user ''([^'']{1,200})'''
  next:
    - Read the reason and state beside error 18456 in the server's error log.
    - Update the secret, grant, SPN or certificate that it points to.
  examples:
    - 'Login failed for user ''etl''. Reason: Password did not match that for the login provided.'

- id: sqlserver-bad-rows
  class: data
  strength: certain
  match:
    - 'String or binary data would be truncated'
    - 'Violation of (PRIMARY|UNIQUE) KEY constraint'
    - 'Cannot insert (duplicate key|the value NULL into column)'
    - 'statement conflicted with the (FOREIGN KEY|CHECK|REFERENCE) constraint'
    - 'Conversion failed when converting'
    - 'Error converting data type'
    - 'Arithmetic overflow error converting'
    - 'resulted in an out-of-range value'
    - 'Bulk load data conversion error'
    - 'invalid column length from the bcp client'
    - 'attempted to UPDATE or DELETE the same row more than once'
    - 'Subquery returned more than 1 value'
    - 'Divide by zero error encountered'
    - 'Invalid character value for cast specification'
    - '(SqlErrorNumber=|Error Number:)(220|24[1258]|51[25]|547|2601|262[78]|4815|486[346]|811[45]|8152|8672|13609)\b'
    - '\bMsg (220|24[1258]|51[25]|547|2601|262[78]|4815|486[346]|811[45]|8152|8672|13609), \w{4,10} \d\d, '
    - '\((24[125]|515|547|2601|262[78]|811[45]|8152)\) \(SQL(Exec|Fetch|More)'
    - 'JSON text is not properly formatted'
    - 'An unexpected end of file was encountered in the data file'
    - 'Invalid length parameter passed to the LEFT or SUBSTRING'
    - 'String data, right truncation'
  label: SQL Server rejected the rows
  explanation: A row breaks a constraint or does not fit its column.
  rerun: will_fail
  owner: supplier
  values:
    column: 'column ''([^'']{1,128})'''
  next:
    - Find the rows with TRY_CONVERT, LEN or a count by key.
    - Correct the source or widen the column.
  examples:
    - 'String or binary data would be truncated in table ''sales.dbo.orders'', column ''note''.'

- id: sqlserver-missing-object
  class: data
  strength: plausible
  match:
    - 'Invalid (object|column) name '''
    - 'number of supplied values does not match table definition'
    - 'given ColumnMapping does not match up'
    - '(SqlErrorNumber=|Error Number:)(20[78]|213)\b'
    - '\bMsg (20[78]|213), \w{4,10} \d\d, '
    - 'Operand type clash: \w{1,20} is incompatible with'
  label: SQL Server object is missing
  explanation: The query expects a table or column that the schema does not have.
  rerun: will_fail
  owner: job
  values:
    column: 'Invalid column name ''([^'']{1,128})'''
  next:
    - Check the database and default schema of the connection.
    - Look for a recent change in sys.objects.modify_date.
  examples:
    - 'Msg 207, Level 16, State 1: Invalid column name ''region''.'

- id: sqlserver-sql-bug
  class: code
  strength: likely
  match:
    - 'Incorrect syntax near'
    - 'Must declare the (scalar|table) variable'
    - 'multi-part identifier .{1,200} could not be bound'
    - 'Ambiguous column name'
    - 'supports a maximum of 2100 parameters'
    - 'mismatching number of BEGIN and COMMIT'
    - 'Connection is busy with results for another'
    - 'when IDENTITY_INSERT is set to OFF'
    - '(SqlErrorNumber=|Error Number:)(102|105|137|156|201|209|4104|8120|8144)\b'
    - '\bMsg (102|105|137|156|201|209|4104|8120|8144), \w{4,10} \d\d, '
    - 'Procedure or function \S{1,200} (has too many arguments|expects parameter)'
    - 'is invalid in the select list because it is not contained in'
    - 'The maximum recursion \d{1,6} has been exhausted'
    - 'The SQL contains \d{1,5} parameter markers, but'
  label: Invalid T-SQL statement
  explanation: The statement is not valid as written.
  rerun: will_fail
  owner: job
  next:
    - Run the rendered statement by hand.
    - Fix or revert the latest change to it.
  examples:
    - 'Incorrect syntax near the keyword ''FROM''.'

- id: sqlserver-driver
  class: config
  strength: certain
  match:
    - 'Can''t open lib '''
    - 'Data source name not found'
    - 'provider is not registered on the local machine'
    - 'Could not find stored procedure'
    - 'Cannot resolve the collation conflict'
    - 'Failed to update database .{1,130} because the database is read-only'
  label: ODBC driver or target wrong
  explanation: The named driver or procedure is not installed, or the connection points at an unsuitable database.
  rerun: will_fail
  owner: platform
  next:
    - Compare odbcinst -q -d with the driver name in the connection string.
    - Check the server, database and ApplicationIntent that it names.
  examples:
    - '[unixODBC][Driver Manager]Can''t open lib ''ODBC Driver 17 for SQL Server'' : file not found'

- id: sqlserver-interrupted
  role: symptom
  strength: hint
  match:
    - 'Execution Timeout Expired'
    - 'timeout period elapsed prior to completion of the operation'
    - 'Query timeout expired'
    - 'Communication link failure'
    - 'A transport-level error has occurred'
  label: Query timed out or dropped
  explanation: The client gave up waiting, or lost its connection in mid-query.
  rerun: may_help
  remote: true
  next:
    - Pull the server's error log, and the query's waits from Query Store.
    - Check for blocking or a failover before raising the timeout.
  examples:
    - 'Execution Timeout Expired. The timeout period elapsed prior to completion of the operation.'

- id: sqlserver-hidden-object
  role: symptom
  class: auth
  strength: likely
  match:
    - 'because it does not exist,? or you do not have permission'
  label: Object hidden or missing
  explanation: SQL Server gives this one message for a missing right and for a missing object.
  rerun: will_fail
  owner: job
  next:
    - 'Look for the object as an administrator. If it exists, check the grant; TRUNCATE needs ALTER.'
  examples:
    - 'Cannot find the object "orders" because it does not exist or you do not have permissions.'

- id: sqlserver-routine
  role: harmless
  match:
    - 'DBCC CHECKDB .{1,200} found 0 errors and repaired 0 errors'
    - 'CHECKDB found 0 allocation errors and 0 consistency errors'
    - 'I/O (is frozen|was resumed) on database'
    - 'Logging SQL Server messages in file'
  label: Routine SQL Server message
  examples:
    - 'CHECKDB found 0 allocation errors and 0 consistency errors in database ''sales''.'
