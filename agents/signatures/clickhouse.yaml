- id: clickhouse-memory
  class: oom
  strength: certain
  match: 'Code: (?:241|173)\b.{0,40}DB::|\(MEMORY_LIMIT_EXCEEDED\)|Memory limit \((?:total|for query|for user)\) exceeded'
  label: ClickHouse reached its memory limit
  explanation: A query, a user or the whole server asked for more memory than it is allowed.
  rerun: will_fail
  next:
    - Find the biggest users by memory_usage in system.query_log.
    - Let the query spill with max_bytes_before_external_group_by, or raise max_memory_usage.
  examples: 'Code: 241. DB::Exception: Memory limit (for query) exceeded: would use 9.32 GiB. (MEMORY_LIMIT_EXCEEDED)'

- id: clickhouse-parts
  class: quota
  strength: plausible
  match: 'Code: 252\b.{0,40}DB::|\(TOO_MANY_PARTS\)|Too many partitions for single INSERT block'
  label: ClickHouse has too many parts
  explanation: Inserts make parts faster than merges can join them, or one insert touches too many partitions.
  rerun: may_help
  owner: job
  next: Count active parts by partition in system.parts, then insert in bigger batches or turn on async_insert.
  examples: 'Code: 252. DB::Exception: Too many parts (3001). Merges are processing significantly slower than inserts.'

- id: clickhouse-limits
  class: quota
  match: 'Code: (?:158|159|160|201|202|203|290|307|396|439)\b.{0,40}DB::'
  label: ClickHouse refused the query at a limit
  explanation: The query ran into a limit on concurrent queries, threads, rows, bytes or time.
  rerun: may_help
  next: Look at system.processes and system.quota_usage, and at the user's settings profile.
  examples: 'Code: 202. DB::Exception: Too many simultaneous queries. Maximum: 100.'

- id: clickhouse-replica
  class: service_down
  match: 'Code: (?:225|242|254|265|279|285|319|369|415|999)\b.{0,40}(?:DB|Coordination)::|Table is in readonly mode'
  label: A ClickHouse replica or its Keeper is unavailable
  explanation: The replica lost its Keeper session, or too few replicas answer.
  rerun: may_help
  owner: platform
  next: Check is_readonly and zookeeper_exception in system.replicas, and the health of Keeper.
  examples: 'Code: 242. DB::Exception: Table is in readonly mode (replica path: /tables/01/orders/replicas/ch-2).'

- id: clickhouse-storage
  class: disk
  match: 'Code: (?:40|74|75|226|228|231|243|246)\b.{0,40}DB::|Suspiciously (?:many|big size).{0,40}broken parts'
  label: ClickHouse is out of space or has damaged parts
  explanation: A disk has no room for the write, or files of a part cannot be read.
  rerun: will_fail
  owner: platform
  next: Check free_space in system.disks, and the reasons in system.detached_parts.
  examples: 'Code: 243. DB::Exception: Cannot reserve 1.00 MiB, not enough space.'

- id: clickhouse-access
  class: auth
  strength: certain
  match: 'Code: (?:19[2-5]|291|497|516)\b.{0,40}DB::'
  label: ClickHouse refused the user
  explanation: The password is wrong, or the user lacks a grant.
  rerun: will_fail
  next: Run SHOW GRANTS for the user, and check the password that the job sends.
  examples: 'Code: 516. DB::Exception: loader: Authentication failed: password is incorrect.'

- id: clickhouse-bad-rows
  class: data
  match: 'Code: (?:[678]|16|2[0567]|3[238]|41|53|60|70|72|117|131|321|349|376|407)\b.{0,40}DB::'
  label: ClickHouse cannot read the input
  explanation: A value does not parse as its column's type, or a table or column is not there.
  rerun: will_fail
  owner: supplier
  next: Compare the row that the message shows with DESCRIBE TABLE and with the insert's format.
  examples: 'Code: 27. DB::ParsingException: Cannot parse input: expected '','' before: ''x'''

- id: clickhouse-query
  class: code
  strength: plausible
  match: 'Code: (?:3[45]|4[2-46-9]|62|63|179|184|207|215|352|386|403)\b.{0,40}DB::'
  label: ClickHouse rejected the query
  explanation: The query does not parse, names something unknown, or met a bug in the server.
  rerun: will_fail
  owner: job
  next: Run it with EXPLAIN SYNTAX, and check whether the query or the server's version changed.
  examples: 'Code: 47. DB::Exception: Missing columns: ''amount'' while processing query'

- id: clickhouse-settings
  class: config
  match: 'Code: (?:56|73|81|115|137|139|164|170|180|318|344|347|452|478|701)\b.{0,40}DB::'
  label: A ClickHouse setting is wrong
  explanation: A setting, database, cluster or storage policy is unknown to this server or not allowed.
  rerun: will_fail
  next: Compare the server's configuration and version with what the job expects.
  examples: 'Code: 115. DB::Exception: Unknown setting max_thread.'
