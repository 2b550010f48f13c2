- id: trino-memory
  class: oom
  strength: certain
  match:
    - 'Query exceeded (?:per-node |distributed |local )?(?:user |total |max )?memory (?:limit|size) of'
    - 'EXCEEDED_(?:LOCAL|GLOBAL)_MEMORY_LIMIT'
    - 'CLUSTER_OUT_OF_MEMORY'
    - 'Query killed because the cluster is out of memory'
    - 'ExceededMemoryLimitException'
  label: Trino query out of memory
  explanation: The query needed more memory than one node or the cluster allows.
  owner: job
  values:
    limit: 'memory (?:limit|size) of ([\d.]+\w+)'
  next:
    - Run ANALYZE, and check EXPLAIN for a large broadcast or a skewed join.
    - Set join_distribution_type to PARTITIONED, or raise query.max-memory-per-node.
  examples:
    - 'io.trino.ExceededMemoryLimitException: Query exceeded per-node memory limit of 10GB'

- id: trino-limits
  class: quota
  strength: plausible
  match:
    - 'QUERY_QUEUE_FULL'
    - 'Too many queued queries for'
    - 'EXCEEDED_(?:TIME|CPU|SCAN)_LIMIT'
    - 'Query exceeded (?:the )?maximum (?:execution |planning )?time limit of'
    - 'HIVE_(?:TOO_MANY_OPEN_PARTITIONS|EXCEEDED_PARTITION_LIMIT)'
    - 'Exceeded limit of \d+ open writers'
    - 'Number of stages in the query \(\d+\) exceeds'
    - 'Max requests queued per destination \d+ exceeded'
  label: Trino limit reached
  explanation: The query hit a queue, time or size limit set on the cluster.
  values:
    queue: 'queued queries for "([^"]+)"'
  next:
    - Check system.runtime.queries and the resource group's limits.
    - Narrow or split the query, or have the limit raised.
  examples:
    - 'Query failed: Too many queued queries for "global.etl"'

- id: trino-spill
  class: disk
  strength: likely
  match:
    - 'EXCEEDED_SPILL_LIMIT'
    - 'OUT_OF_SPILL_SPACE'
    - 'Query exceeded (?:per-query )?local spill limit'
    - 'No free (?:or healthy )?space available for spill'
  label: Trino spill space exhausted
  explanation: A worker has no room left for spilled data.
  owner: platform
  next:
    - Check the spiller-spill-path volumes and max-spill-per-node.
    - Reduce the size of the join or aggregation.
  examples:
    - 'Query exceeded local spill limit of 100GB'

- id: trino-no-workers
  class: service_down
  strength: likely
  match:
    - 'NO_NODES_AVAILABLE'
    - 'No (?:worker )?nodes available to run query'
    - 'Insufficient active worker nodes'
    - '(?:Trino|Presto) server is still initializing'
    - 'REMOTE_HOST_GONE'
    - 'SERVER_SHUTTING_DOWN'
  label: Trino workers unavailable
  explanation: Workers are missing, restarting or not registered with the coordinator.
  rerun: may_help
  owner: platform
  remote: true
  next:
    - Check system.runtime.nodes and the workers' server.log.
    - Check discovery.uri, and whether the nodes were scaled down or killed.
  examples:
    - 'io.trino.spi.TrinoException: No nodes available to run query'

- id: trino-worker-silent
  role: symptom
  strength: likely
  match:
    - 'Encountered too many errors talking to a worker node'
    - 'TOO_MANY_REQUESTS_FAILED'
    - 'PAGE_TRANSPORT_(?:TIMEOUT|ERROR)'
    - 'REMOTE_TASK_(?:ERROR|MISMATCH)'
    - 'Could not communicate with the remote task'
  label: Trino worker stopped answering
  explanation: A worker crashed, paused or was cut off during the query.
  rerun: may_help
  remote: true
  values:
    host: 'https?://([\w.-]+):\d+/v1/task'
  next:
    - Read that worker's server.log and launcher.log.
    - Check its GC pauses and kernel log.
  examples:
    - 'Encountered too many errors talking to a worker node. (http://10.0.0.13:8080/v1/task/1.0.0/results/0/0 - 30 failures)'

- id: trino-denied
  class: auth
  strength: certain
  match:
    - 'Access Denied: (?:Cannot|User \S{1,80} cannot|Principal \S{1,120} cannot|Invalid credentials)'
  label: Trino access denied
  explanation: The access rules do not let this user do this.
  rerun: will_fail
  owner: platform
  values:
    resource: '(?:table or view|table|catalog|schema) ([\w.]+)'
  next:
    - Check the user's groups against the access rules or Ranger policy.
    - Ask the data's owner for the grant.
  examples:
    - 'Access Denied: Cannot select from table hive.sales.orders'

- id: trino-bad-data
  class: data
  strength: plausible
  match:
    - 'HIVE_(?:BAD_DATA|PARTITION_SCHEMA_MISMATCH|INVALID_PARTITION_VALUE|FILE_NOT_FOUND|INVALID_BUCKET_FILES|INVALID_METADATA)'
    - 'ICEBERG_(?:BAD_DATA|MISSING_METADATA|INVALID_METADATA)'
    - 'There is a mismatch between the table and partition schemas'
    - 'Partition location does not exist'
    - 'INVALID_CAST_ARGUMENT'
    - 'line \d+:\d+: (?:Column|Table|Schema) ''?\S{1,160} (?:cannot be resolved|does not exist)'
    - 'MERGE_TARGET_ROW_MULTIPLE_MATCHES'
  label: Trino input missing or invalid
  explanation: A table, column, partition or value is missing or differs from its definition.
  rerun: will_fail
  owner: supplier
  values:
    column: 'Column ''([^'']+)'''
  next:
    - Compare SHOW CREATE TABLE with the partition or file named.
    - Repair the data, or run system.sync_partition_metadata for stale partitions.
  examples:
    - 'HIVE_PARTITION_SCHEMA_MISMATCH: There is a mismatch between the table and partition schemas.'
    - 'Query failed: line 1:8: Column ''region_id'' cannot be resolved'

- id: trino-sql-error
  class: code
  strength: likely
  match:
    - 'line \d+:\d+: mismatched input'
    - 'line \d+:\d+: (?:Function \S{1,80} not registered|Cannot apply operator|Unexpected parameters)'
    - 'must be an aggregate expression or appear in GROUP BY'
    - 'Scalar sub-query has returned multiple rows'
    - 'line \d+:\d+: Column ''\S{1,120}'' is ambiguous'
    - 'Given correlated subquery is not supported'
  label: Invalid Trino statement
  explanation: The statement has a syntax, type or logic error.
  rerun: will_fail
  owner: job
  next:
    - Read the statement at the position given.
    - Check for another dialect's syntax and for missing casts.
  examples:
    - 'Query failed: line 2:1: mismatched input ''FORM''. Expecting: '','', ''FROM'''

- id: trino-settings
  class: config
  strength: likely
  match:
    - 'Configuration property ''\S{1,120}'' was not used'
    - 'Invalid configuration property \S'
    - 'Defunct property '''
    - 'No factory for connector'
    - 'line \d+:\d+: Catalog ''?\S{1,80} (?:does not exist|not found)'
    - '(?:Trino|Presto) requires (?:Java|at least \d+ file descriptors)'
    - 'cannot be larger than the available heap memory'
    - 'Writes to non-managed Hive tables is disabled'
  label: Trino configuration invalid
  explanation: A property or catalog is unknown to this version or missing on this node.
  rerun: will_fail
  owner: platform
  values:
    setting: 'property ''?([\w.-]+)'
  next:
    - Check etc/config.properties and etc/catalog against this version's properties.
    - Deploy the same files to every node and restart.
  examples:
    - 'Error: Configuration property ''query.max-total-memory-per-node'' was not used'
