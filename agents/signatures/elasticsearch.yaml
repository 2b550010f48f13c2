- id: elasticsearch-breaker
  class: oom
  strength: certain
  match: 'circuit_breaking_exception|CircuitBreakingException|\] Data too large, data for \['
  unless: 'Too many dynamic script compilations'
  label: Elasticsearch is short of heap
  explanation: A circuit breaker refused the request, since it would have taken the node past its heap limit.
  rerun: may_help
  owner: platform
  next: Read _nodes/stats/breaker, then send smaller bulks or aggregations, or add heap.
  examples: 'circuit_breaking_exception: [parent] Data too large, data for [<http_request>] would be [2.1gb]'

- id: elasticsearch-watermark
  class: disk
  strength: certain
  match: '(?:flood.stage|high) (?:disk )?watermark.{0,40}exceeded|exceeded flood-stage watermark|index read-only / allow delete|read-only-allow-delete block'
  label: An Elasticsearch disk passed its watermark
  explanation: A node's disk is nearly full, so shards are moved off it and its indices stop taking writes.
  rerun: will_fail
  owner: platform
  next: Read _cat/allocation, then delete old indices through the API or add disk.
  warning: Do not delete files from the data folder.
  examples: 'cluster_block_exception: index [orders] blocked by: [TOO_MANY_REQUESTS/12/disk usage exceeded flood-stage watermark]'

- id: elasticsearch-limits
  class: quota
  strength: plausible
  match:
    - '(?:es_)?rejected_execution_exception|(?:Es|OpenSearch)RejectedExecutionException|too_many_(?:buckets_exception|clauses|nested_clauses)'
    - 'maximum (?:normal )?shards open|Trying to create too many (?:scroll contexts|buckets)|Limit of total fields \[\d|Result window is too large|Too many dynamic script compilations'
  label: Elasticsearch refused the request at a limit
  explanation: A thread pool's queue is full, or the cluster is at its limit of shards, fields, buckets or scrolls.
  rerun: may_help
  next: Read _cat/thread_pool and the limit that the message names, then lower the load or raise the limit.
  examples:
    - 'es_rejected_execution_exception: rejected execution of coordinating operation'
    - 'this action would add [2] shards, but this cluster currently has [1000]/[1000] maximum normal shards open'

- id: elasticsearch-mapping
  class: data
  strength: certain
  match:
    - '(?:mapper_parsing|document_parsing|strict_dynamic_mapping)_exception|(?:MapperParsing|DocumentParsing|StrictDynamicMapping)Exception'
    - 'mapper \[\S{1,200}\] (?:cannot be changed from type|of different type)|Document contains at least one immense term'
  unless: 'Root mapping definition|No handler for type|unknown parameter|Failed to parse mapping'
  label: A document does not fit the index's mapping
  explanation: A field's value has another type or shape than the mapping has for it.
  rerun: will_fail
  owner: supplier
  values:
    field: 'failed to parse field \[([^\]]{1,120})\]'
  next: Compare the rejected document with the index's _mapping, and ask its supplier what changed.
  examples: 'mapper_parsing_exception: failed to parse field [amount] of type [long] in document with id ''7'''

- id: elasticsearch-unavailable
  class: service_down
  match:
    - 'master_not_discovered_exception|MasterNotDiscoveredException|master not discovered (?:or elected )?yet|SERVICE_UNAVAILABLE/[12]/'
    - '(?:unavailable_shards|no_shard_available_action|node_not_connected|node_disconnected)_exception|primary shard is not active|NoNodeAvailableException|health status changed from \[\w{1,6}\] to \[RED\]'
  label: Elasticsearch has no master or no copy of a shard
  explanation: Nodes have left the cluster, so there is no master or a primary shard is unassigned.
  rerun: may_help
  owner: platform
  remote: true
  next: Read _cluster/health and _cluster/allocation/explain, then the log of the node that left.
  examples: 'unavailable_shards_exception: [orders][2] primary shard is not active Timeout: [1m]'

- id: elasticsearch-conflict
  class: db_lock
  match: 'version_conflict_engine_exception|VersionConflictEngineException|failed to obtain node locks|ShardLockObtainFailedException|concurrent_snapshot_execution_exception'
  label: Two writers changed one Elasticsearch document
  explanation: The document, shard or snapshot was in use by another writer.
  rerun: may_help
  owner: job
  next: Find the other writer; for updates, set retry_on_conflict.
  examples: 'version_conflict_engine_exception: [7]: version conflict, required seqNo [41], primary term [1]'

- id: elasticsearch-access
  class: auth
  strength: certain
  match: '\bsecurity_exception|ElasticsearchSecurityException|OpenSearchSecurityException'
  unless: 'license'
  label: Elasticsearch refused the user
  explanation: The credentials were not accepted, or the user's roles lack the action on that index.
  rerun: will_fail
  next: Call _security/_authenticate with the job's credentials, and check its roles' index privileges.
  examples: 'security_exception: unable to authenticate user [loader] for REST request [/_bulk]'

- id: elasticsearch-setup
  class: config
  match:
    - 'bootstrap checks? fail|vm\.max_map_count \[\d{1,9}\] is too low|unknown setting \[|Root mapping definition has unsupported parameters|No handler for type \['
    - 'Cannot detect ES version|UnsupportedProductError|media_type_header_exception|Fielddata is disabled on|index\.lifecycle\.rollover_alias \[|no write index is defined for alias|license is non-compliant for'
  label: Elasticsearch is not set up for this
  explanation: A node setting, an index setting or the client's version does not suit this cluster.
  rerun: will_fail
  owner: platform
  next: Compare the setting or version in the message with the cluster's own.
  examples: 'bootstrap check failure [1] of [1]: max virtual memory areas vm.max_map_count [65530] is too low'
