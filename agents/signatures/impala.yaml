- id: impala-memory
  class: oom
  strength: certain
  match:
    - '(?<!soft )Memory limit exceeded(?::|\s*$)'
    - 'could not allocate .{1,30} without exceeding limit'
    - 'Failed to get minimum memory reservation'
    - 'Repartitioning did not reduce the size of a spilled partition'
    - 'The input data was partitioned the maximum number of'
    - 'allocations exceeded memory limits'
  label: Impala memory limit exceeded
  explanation: The query, or the whole daemon, reached its memory limit.
  owner: job
  values:
    host: '(?:on backend|on daemon) ([\w.-]+)'
    limit: 'Limit=([\d.]+ \w+)'
  next:
    - Run COMPUTE STATS on the tables and check the join order in the profile.
    - Raise MEM_LIMIT, or admit fewer queries at once if the process limit was hit.
  examples:
    - 'Memory limit exceeded: Error occurred on backend worker03:27000 by fragment 1a:2b Query(1a:0): Limit=2.00 GB Total=2.01 GB'

- id: impala-admission
  class: quota
  strength: certain
  match:
    - 'Admission for query exceeded timeout'
    - 'Rejected query from pool'
  unless:
    - 'Waiting for executors to start|minimum memory reservation'
    - 'request memory needed .{1,40} is greater than'
  label: Impala admission refused
  explanation: The resource pool had no room for the query.
  rerun: may_help
  owner: platform
  values:
    queue: '(?:in|from) pool ([\w.-]*\w)'
  next:
    - Read the queued reason, and see what holds the pool on the coordinator's /admission page.
    - Close idle queries, lower MEM_LIMIT or raise the pool's limits.
  examples:
    - 'Admission for query exceeded timeout 60000ms in pool root.etl. Queued reason: number of running queries 20 is at or over limit 20'

- id: impala-options
  class: config
  strength: likely
  match:
    - 'could not be materialized .{0,100}max_row_size'
    - 'minimum memory reservation (?:is greater than|on backend)'
    - 'Invalid query option:'
  label: Impala query option too low
  explanation: A query option is invalid or too small for this plan or row.
  rerun: will_fail
  owner: job
  next:
    - Set MAX_ROW_SIZE or MEM_LIMIT to at least what the message asks for.
    - Check the pool's default query options.
  examples:
    - 'Row of size 1.20 MB could not be materialized in plan node with id 2. Increase the max_row_size query option (currently 512.00 KB) to process larger rows.'

- id: impala-scratch
  class: disk
  strength: certain
  match:
    - 'Could not create files in any configured scratch'
    - 'Scratch space limit of \d+ bytes exceeded'
    - 'No usable scratch files'
    - 'Temporary (?:device|file) .{1,200}is blacklisted from a previous error'
  label: Impala scratch space exhausted
  explanation: The query had to spill and found no usable scratch space.
  owner: platform
  values:
    host: 'on backend ''?([\w.-]+)'
  next:
    - Check space and health of --scratch_dirs on that daemon, and SCRATCH_LIMIT.
    - Reduce the spill with statistics and filters.
  examples:
    - 'Could not create files in any configured scratch directories (--scratch_dirs=/data/1/impala) on backend ''worker03:27000''.'

- id: impala-daemon-lost
  class: service_down
  strength: likely
  match:
    - 'unreachable impalad\(s\)'
    - 'Cannot schedule query: no registered backends'
    - 'Waiting for executors to start'
    - 'Couldn''t open transport for \S{1,120} \(connect\(\) failed: Connection refused'
    - 'Connection with state-?store lost'
    - 'Subscriber ''\S{1,120}'' has failed, disconnected or re-registered'
    - 'This Impala daemon is not ready to accept user requests'
  label: Impala daemon unreachable
  explanation: An Impala daemon, the catalog or the statestore stopped answering.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: '(?:impalad\(s\): |transport for |Subscriber ''\w+@)([\w.-]+)'
  next:
    - Check that role on the host, and look for a minidump or a kernel memory kill.
    - Rerun once the statestore's /subscribers page lists it again.
  examples:
    - 'Cancelled due to unreachable impalad(s): worker03:27000'

- id: impala-rpc-timeout
  role: symptom
  class: network
  strength: hint
  match:
    - 'timed out waiting for receiver fragment'
    - 'RPC recv timed out'
    - '(?:TransmitData|EndDataStream)\(\) to \S{1,120} failed'
    - 'ExecQueryFInstances rpc .{0,80}failed'
  label: Impala exchange timed out
  explanation: One daemon could not reach another in time. The other is overloaded, gone or cut off.
  rerun: may_help
  remote: true
  values:
    host: '(?:\(\) to|dest address:) ([\w.-]+)'
  next:
    - Read the other daemon's log and check its load.
    - Test the network between the two.
  examples:
    - 'TransmitData() to 10.0.0.13:27000 failed: Network error: recv error'

- id: impala-stale-metadata
  class: data
  strength: plausible
  match:
    - 'Metadata for file .{1,300} appears stale'
    - 'This could be due to stale metadata'
    - 'Failed to open HDFS file [\s\S]{1,400}Error\(2\)'
    - 'has an invalid (?:Parquet )?version number'
  label: Impala file metadata stale
  explanation: The files changed after Impala cached their list, or a file is not what the table declares.
  rerun: may_help
  owner: job
  values:
    path: '(?:HDFS file |file '')([^''\s]+)'
  next:
    - Run REFRESH on the table and retry.
    - Add a REFRESH to the job that rewrites it; if the error stays, inspect the file.
  examples:
    - 'Disk I/O error on worker03:27000: Failed to open HDFS file hdfs://ns1/sales/part-0.parq Error(2): No such file or directory'

- id: impala-schema
  class: data
  strength: plausible
  match:
    - 'has an incompatible Parquet schema for column'
    - 'File ''.{1,300}'' is corrupt:'
    - 'Could not resolve (?:column/field reference|table reference|path):'
    - 'Error converting column: \d+'
    - 'Unresolvable types for column'
    - 'Unexpected end of compressed file'
    - 'that does not match the table metadata'
  label: Impala schema or file mismatch
  explanation: A table, column or file is not what the query and the table's definition expect.
  rerun: will_fail
  owner: supplier
  values:
    column: '(?:for column|field reference:) ''([^'']+)'''
  next:
    - Compare DESCRIBE with the file's schema; run INVALIDATE METADATA on a table made outside Impala.
    - If columns were reordered, set PARQUET_FALLBACK_SCHEMA_RESOLUTION=name.
  examples:
    - 'File ''hdfs://ns1/sales/part-0.parq'' has an incompatible Parquet schema for column ''sales.orders.amount''. Column type: DECIMAL(10,2)'

- id: impala-denied
  class: auth
  strength: certain
  match:
    - 'User ''.{1,120}'' does not have privileges to'
    - 'Impala does not have \w+ access to'
    - 'is not authorized to delegate to'
  label: Impala privilege missing
  explanation: The user, or Impala's own account, lacks access to the object.
  rerun: will_fail
  owner: platform
  values:
    principal: 'User ''([^'']+)'''
    resource: '(?:on|access): (\S+)'
  next:
    - Check the Ranger policy, the user's groups and the folder's permissions.
    - After a grant, run REFRESH AUTHORIZATION.
  examples:
    - 'AuthorizationException: User ''etl@EXAMPLE.COM'' does not have privileges to execute ''SELECT'' on: sales.orders'

- id: impala-syntax
  class: code
  strength: likely
  match:
    - '(?:Analysis|Parse)Exception: Syntax error in line'
    - 'AnalysisException: No matching function with signature'
    - 'select list expression not produced by aggregation output'
    - 'AnalysisException: (?:Incompatible return types|operands of type|Column/field reference is ambiguous|Duplicate table alias|Subqueries are not supported)'
  label: Invalid Impala statement
  explanation: Impala cannot parse or type the statement.
  rerun: will_fail
  owner: job
  next:
    - Read the statement at the position marked.
    - Quote reserved words and add explicit casts.
  examples:
    - 'ParseException: Syntax error in line 1: Encountered: IDENTIFIER'

- id: impala-expired
  role: symptom
  strength: likely
  match:
    - 'expired due to (?:client inactivity|execution time limit)'
    - 'Client session expired due to more than'
    - 'Failed to load metadata for table'
  label: Impala query expired or unplanned
  explanation: The query hit a time limit, or the catalog could not load its table.
  next:
    - Read the query's profile for where the time went.
    - For metadata failures, read the catalogd log.
  examples:
    - 'Query 1a:2b expired due to execution time limit of 30m'

- id: impala-too-big
  class: oom
  strength: hint
  match:
    - 'request memory needed .{1,40} is greater than'
  label: Query needs more memory than allowed
  explanation: The estimate for this query alone is above the limit of its pool or of a daemon.
  rerun: will_fail
  owner: job
  next:
    - Run COMPUTE STATS on its tables, set MEM_LIMIT, or use a larger pool.
  examples:
    - 'Rejected query from pool root.default: request memory needed 400.00 GB is greater than pool max mem resources 200.00 GB.'
