- id: kafka-broker-down
  class: service_down
  strength: plausible
  match:
    - 'could not be established\. (?:Broker|Node) may not be available'
    - 'NoBrokersAvailable'
    - 'BrokerNotAvailableException'
    - '\d+/\d+ brokers are down'
    - 'Connection to \S{1,120} (?:\(id: .{1,40}\) )?failed\.[\s\S]{0,200}NetworkClientUtils'
    - 'Broker failure callback for \S{0,20}\d'
    - 'Fencing broker \d+ because its session has timed out'
    - 'larger than available brokers: 0\b'
    - 'Local: All broker connections are down'
    - 'client has run out of available brokers'
  label: Kafka broker unavailable
  explanation: A broker is not accepting connections.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'Connection to node -?\d+ \(/?([\w.-]+)'
  next:
    - Check the broker's process and the end of its server.log.
    - If it is up, check advertised.listeners and the port from the client's host.
  examples:
    - 'Connection to node 2 (broker02/10.0.0.22:9092) could not be established. Broker may not be available.'

- id: kafka-replicas
  class: service_down
  strength: likely
  match:
    - 'NotEnoughReplicas(?:AfterAppend)?Exception'
    - 'NOT_ENOUGH_REPLICAS'
    - 'is insufficient to satisfy the min\.isr'
    - 'NoReplicaOnlineException'
    - 'Failed to elect leader for partition'
    - 'partitions have leader brokers without a matching listener'
  label: Too few in-sync replicas
  explanation: Brokers that hold the partition are down or behind, so it has no leader or cannot take safe writes.
  rerun: may_help
  owner: platform
  remote: true
  values:
    partition: 'for partition ([\w.-]*\w)'
  next:
    - Run kafka-topics --describe --under-min-isr-partitions to find the missing broker.
    - Bring it back and let it catch up.
  warning: Unclean leader election or a lower min.insync.replicas can lose acknowledged messages.
  examples:
    - 'NotEnoughReplicasException: The size of the current ISR Set(1) is insufficient to satisfy the min.isr requirement of 2 for partition orders-3'

- id: kafka-leader-moved
  role: symptom
  class: service_down
  strength: hint
  match:
    - 'LEADER_NOT_AVAILABLE'
    - 'NOT_LEADER_(?:FOR_PARTITION|OR_FOLLOWER)'
    - '(?:NotLeaderForPartition|NotLeaderOrFollower|LeaderNotAvailable|CoordinatorNotAvailable)Exception'
    - 'Shrinking ISR (?:for partition|from)'
    - 'Group coordinator .{1,160} is unavailable or invalid'
    - 'No active controller'
    - 'Election has timed out, backing off'
    - 'NOT_CONTROLLER\b'
    - 'Unable to register the broker because the RPC got timed out'
  label: Partition leader changing
  explanation: Leadership or replica membership is changing. A short burst is normal during a restart or when a topic is
    created.
  rerun: may_help
  remote: true
  next:
    - Read the controller's log to see which broker left.
    - Check that broker for a stop, a long pause or a slow disk.
  examples:
    - 'Error while fetching metadata with correlation id 12 : {orders=LEADER_NOT_AVAILABLE}'

- id: kafka-timeout
  role: symptom
  strength: hint
  match:
    - 'Expiring \d+ record\(s\) for'
    - 'Failed to update metadata after \d+ ms'
    - 'not present in metadata after \d+ ms'
    - 'Timeout expired while fetching topic metadata'
    - 'Timed out waiting for a node assignment'
    - 'Bootstrap broker \S{1,120} .{0,60}disconnected'
    - 'kafka\.common\.errors\.(?:Timeout|Disconnect|Network)Exception'
    - 'Local: Message timed out'
    - 'Local: Broker transport failure'
    - 'Timed out \w{1,30}Request in flight'
    - 'Failed to flush, timed out while waiting for producer'
  label: Kafka request timed out
  explanation: The client got no answer in time. The brokers may be down, unreachable, or using another security
    protocol.
  rerun: may_help
  remote: true
  next:
    - Run kafka-broker-api-versions from the client's host with the client's settings.
    - Read the brokers' logs for the same minute.
  examples:
    - 'org.apache.kafka.common.errors.TimeoutException: Expiring 12 record(s) for orders-3:120001 ms has passed since batch creation'

- id: kafka-log-dir
  class: disk
  strength: plausible
  match:
    - 'KafkaStorageException'
    - 'Shutdown broker because all log dirs'
    - 'Stopping serving (?:logs|replicas) in dir'
    - 'KAFKA_STORAGE_ERROR'
    - 'Found a corrupted (?:index|segment)'
  unless:
    - 'Too many open files|Map failed|AccessDeniedException|Permission denied'
  label: Kafka log directory failed
  explanation: The broker hit an I/O error and took a log directory offline.
  owner: platform
  values:
    path: '(?:in dir|log dirs in) (\S+)'
  next:
    - Check df -h and dmesg for that volume.
    - Add space or replace the disk, restart the broker, then review retention.
  warning: Deleting segment files by hand loses messages and can stop the broker from starting.
  examples:
    - 'ERROR Shutdown broker because all log dirs in /data/kafka have failed'

- id: kafka-denied
  class: auth
  strength: certain
  match:
    - '(?:Topic|Group|Cluster|TransactionalId)AuthorizationException'
    - '(?:TOPIC|GROUP|CLUSTER)_AUTHORIZATION_FAILED'
    - '(?:Sasl|Ssl)AuthenticationException'
    - 'Not authorized to access (?:topics|group)'
    - 'Connection to node .{1,160} failed authentication due to'
    - 'SASL authentication error'
    - 'Broker: (?:Topic|Group|Cluster|Transactional Id) authorization failed'
    - 'Authentication failed(?: during authentication)? due to invalid credentials with SASL'
  label: Kafka login or ACL refused
  explanation: The broker rejected the client's credentials, or no ACL allows the operation.
  rerun: will_fail
  owner: platform
  values:
    topic: 'access topics: \[([^\]]+)\]'
  next:
    - Check the client's JAAS settings and certificate.
    - Check kafka-acls --list, or the Ranger policy, for the topic and group.
  examples:
    - 'org.apache.kafka.common.errors.TopicAuthorizationException: Not authorized to access topics: [orders]'

- id: kafka-too-large
  class: config
  strength: plausible
  match:
    - 'Record(?:Batch)?TooLargeException'
    - 'MESSAGE_TOO_LARGE'
    - 'MessageSizeTooLarge'
    - 'Broker: Message size too large'
  label: Kafka message too large
  explanation: A message is larger than the producer, topic or broker allows.
  rerun: will_fail
  owner: job
  values:
    used: 'message is (\d+) bytes'
    limit: 'larger than (\d+)'
  next:
    - Compress or split the message.
    - Or raise max.request.size and the topic's max.message.bytes together.
  examples:
    - 'RecordTooLargeException: The message is 2097240 bytes when serialized which is larger than 1048576, which is the value of the max.request.size configuration.'

- id: kafka-slow-consumer
  class: config
  strength: plausible
  match:
    - 'consumer poll timeout has expired'
    - 'Commit cannot be completed since the group has already rebalanced'
    - 'Offset commit cannot be completed since the consumer is not part of an active group'
    - 'Application maximum poll interval \(\d+ms\) exceeded'
  label: Consumer exceeded its poll interval
  explanation: The consumer took too long between polls and was removed from its group.
  rerun: may_help
  owner: job
  next:
    - Lower max.poll.records or raise max.poll.interval.ms.
    - Find what slowed the processing, such as a database or a GC pause.
  examples:
    - 'CommitFailedException: Commit cannot be completed since the group has already rebalanced and assigned the partitions to another member.'

- id: kafka-offsets-gone
  class: data
  strength: plausible
  match:
    - 'OffsetOutOfRangeException'
    - 'Offsets out of range with no configured reset policy'
    - 'Some data may have been (?:lost|missed)'
    - 'Fetch (?:offset|position) .{1,300}is out of range for partition'
    - 'LogTruncationException'
  label: Kafka offsets no longer exist
  explanation: The messages that the consumer wants were removed by retention, or the topic was recreated.
  rerun: will_fail
  owner: job
  next:
    - Compare the group's offsets with the topic's earliest (kafka-consumer-groups --describe).
    - Backfill the gap, reset the offsets, and lengthen retention.
  warning: Resetting offsets or setting failOnDataLoss=false skips the missing messages for good.
  examples:
    - 'OffsetOutOfRangeException: Offsets out of range with no configured reset policy for partitions: {orders-3=1200}'

- id: kafka-bad-record
  class: data
  strength: plausible
  match:
    - 'RecordDeserializationException'
    - 'Error deserializing (?:key/value|Avro message|\w+ for partition)'
    - 'Unknown magic byte'
    - 'Schema being registered is incompatible with an earlier schema'
    - 'CorruptRecordException'
    - 'Converting byte\[\] to Kafka Connect data failed'
    - 'Invalid value: null used for required field'
    - 'Invalid Java object for schema'
    - 'Compacted topic cannot accept message without key'
    - 'Data row is smaller than a column index'
    - 'internal schema representation is probably out of sync'
    - 'whose schema isn''t known to this connector'
    - 'DDL statement couldn''t be parsed'
    - 'has invalid \(negative\) timestamp'
    - 'Local: (?:Key|Value) deserialization error'
  unless:
    - 'ConnectException: Connection|UnknownHostException|Unauthorized|SSLHandshake'
  label: Kafka record cannot be decoded
  explanation: A record is not in the format or schema that its reader expects.
  rerun: will_fail
  owner: supplier
  values:
    partition: 'for partition ([\w.-]+)'
    offset: 'at offset (\d+)'
  next:
    - Read the record at that offset and find its producer.
    - Fix the serializer or schema, and send such records to a dead-letter topic.
  examples:
    - 'SerializationException: Error deserializing key/value for partition orders-3 at offset 8812'

- id: kafka-settings
  class: config
  strength: likely
  match:
    - 'InconsistentClusterIdException'
    - 'InconsistentBrokerIdException'
    - 'kafka\.common\.config\.ConfigException'
    - 'InvalidReplicationFactorException'
    - 'Unsupported(?:Version|SaslMechanism)Exception'
    - 'InvalidReceiveException: Invalid receive'
    - 'Unexpected Kafka request of type \w+ during SASL handshake'
    - 'Could not find a ''KafkaClient'' entry in the JAAS'
    - 'The transaction timeout is larger than the maximum value allowed'
    - 'Failed to acquire lock on file \.lock'
    - 'requirement failed: .{0,80}(?:listener|log\.dirs|broker\.id|node\.id|controller\.quorum|process\.roles)'
    - 'No security protocol defined for listener'
    - 'No readable meta\.properties files found'
    - 'No `meta\.properties` found in'
    - 'DuplicateBrokerRegistrationException'
    - 'Error while creating ephemeral at /brokers/ids'
    - 'JsonConverter with schemas\.enable requires'
    - 'Failed to find any class that implements Connector'
    - 'Connector configuration is invalid and contains'
    - 'is required to have ''cleanup\.policy=compact'''
    - 'InconsistentGroupProtocolException'
    - 'InvalidGroupIdException'
    - 'No serviceName defined in either JAAS'
    - 'No such configuration property: "'
    - 'No provider for SASL mechanism'
    - 'Unsupported value "\w{1,20}" for configuration property'
    - 'requires records with a non-null Struct'
    - 'Only (?:Struct|Map) objects supported'
    - 'is configured with ''delete\.enabled='
    - 'does not meet the required replication factor'
    - 'Can''t convert (?:key|value) of class \S{1,200} to class \S{1,200} specified in'
    - 'is missing and auto-creation is disabled'
    - 'A serializer \(.{1,300}\) is not compatible to the actual'
  unless:
    - 'No resolvable bootstrap urls'
    - 'available brokers: 0\b'
  label: Kafka settings are wrong
  explanation: A client or broker setting is invalid, or does not match the cluster's identity, version or protocol.
  rerun: will_fail
  next:
    - Compare the setting named, security.protocol and the client's version with the broker's listener.
    - For a cluster ID mismatch, check zookeeper.connect and that ZooKeeper kept its data.
  warning: Removing meta.properties can join a broker to the wrong cluster and lose its topics.
  examples:
    - 'kafka.common.InconsistentClusterIdException: The Cluster ID abc doesn''t match stored clusterId Some(def) in meta.properties.'

- id: kafka-unknown-topic
  class: config
  strength: hint
  match:
    - 'UNKNOWN_TOPIC_OR_PART'
    - 'UnknownTopicOrPartitionException'
    - 'Broker: Unknown topic or partition'
    - 'MissingSourceTopicException'
    - 'Subject .{0,120}not found.{0,10} error code: 40401'
  label: Kafka topic not found
  explanation: The broker does not know the topic or partition. This passes quickly if it has just been created.
  owner: job
  values:
    topic: '\{([\w.-]+)=UNKNOWN'
  next:
    - Check the name and cluster with kafka-topics --list.
    - Create the topic, or find out who deleted it.
  examples:
    - 'Error while fetching metadata with correlation id 4 : {orders=UNKNOWN_TOPIC_OR_PARTITION}'

- id: kafka-dns
  class: network
  strength: plausible
  match:
    - 'No resolvable bootstrap urls'
    - 'as DNS resolution failed for'
    - 'rdkafka.{0,200}Failed to resolve '''
    - 'Local: Host resolution failure'
  label: Broker name does not resolve
  explanation: The client cannot resolve the brokers' names.
  owner: platform
  values:
    name: 'resolution failed for ([\w.-]+)'
  next:
    - Run getent hosts on each name in bootstrap.servers.
    - Fix the name or the DNS record.
  examples:
    - 'Couldn''t resolve server broker02:9092 from bootstrap.servers as DNS resolution failed for broker02'

- id: kafka-fenced
  class: db_lock
  strength: plausible
  match:
    - 'ProducerFencedException'
    - 'InvalidProducerEpochException'
    - 'FencedInstanceIdException'
    - 'kafka\.streams\.errors\.LockException'
  label: Kafka producer fenced
  explanation: Another instance took over this identity, or the transaction timed out.
  rerun: may_help
  owner: job
  next:
    - Check for two instances that share a transactional.id or group.instance.id.
    - Compare transaction.timeout.ms with the longest pause or checkpoint.
  examples:
    - 'org.apache.kafka.common.errors.ProducerFencedException: There is a newer producer with the same transactionalId which fences the current one.'

- id: kafka-throttled
  class: quota
  strength: likely
  match:
    - 'BufferExhaustedException'
    - 'Failed to allocate .{0,30}within the configured max blocking time'
    - 'ThrottlingQuotaExceededException'
    - 'TooManyConnectionsException'
    - 'address already has the configured maximum of \d+ connections'
    - 'Local: Queue full'
  label: Kafka buffer or quota full
  explanation: The client sends or connects faster than the broker accepts.
  rerun: may_help
  next:
    - Check client quotas (kafka-configs --describe) and the brokers' request latency.
    - Reuse producers, and slow the sender or raise buffer.memory.
  examples:
    - 'TimeoutException: Failed to allocate memory within the configured max blocking time 60000 ms.'

- id: kafka-protocol
  class: config
  strength: hint
  match:
    - 'might be caused by incorrect security\.protocol configuration'
    - 'Disconnected: verify that security\.protocol is correctly configured'
    - 'broker might require (?:SASL authentication|SSL encryption)'
    - 'connecting to a PLAINTEXT broker listener'
  label: Client and listener protocols differ
  explanation: The broker hung up during the first exchange, as it does when one side expects TLS or SASL and the other
    does not.
  rerun: will_fail
  owner: job
  next:
    - Compare the client's security.protocol and port with the broker's listeners.
  examples:
    - 'Disconnected while requesting ApiVersion: might be caused by incorrect security.protocol configuration'

- id: kafka-connect-task
  role: symptom
  class: data
  strength: hint
  match:
    - 'kafka\.connect\.errors\.DataException'
    - 'Tolerance exceeded in error handler'
  label: Connect rejected a record
  explanation: A converter or a transform failed on a record. The last cause in the trace says why.
  next:
    - Read the last cause, and check that the converter suits the topic's format.
  examples:
    - 'org.apache.kafka.connect.errors.ConnectException: Tolerance exceeded in error handler'

- id: kafka-capture-position
  class: data
  strength: hint
  match:
    - 'but this is no longer available on the server'
    - '(?:db|database schema) history topic (?:or its content )?is (?:missing|fully or partially missing)'
    - 'Online REDO LOG files or archive log files do not contain the offset scn'
    - 'None of (?:the )?log files contains? offset SCN'
    - 'resume (?:point|token) may no longer be in the oplog'
    - 'Saved offset is before replication slot''s confirmed lsn'
  label: Change capture lost its place
  explanation: The log position or schema history that Debezium needs in order to resume is gone.
  rerun: will_fail
  owner: platform
  next:
    - Take a new snapshot or recover the schema history, then keep logs for longer than the longest outage.
  warning: Skipping to the current position silently loses the changes in between.
  examples:
    - 'DebeziumException: The db history topic is missing.'

- id: kafka-capture-setup
  class: config
  strength: likely
  match:
    - 'with the same server_uuid/server_id as this'
    - 'server is not configured to use a (?:ROW|FULL|row-level) binlog'
    - 'wal_level property must be .?logical'
    - 'Supplemental logging not (?:properly )?configured'
    - 'could not access file "(?:decoderbufs|wal2json|pgoutput)"'
    - 'does not have a replica identity and publishes'
    - 'publication "[^"]{1,100}" does not exist'
    - 'No table filters found for filtered publication'
    - 'No maximum LSN recorded in the database'
  label: Source not ready for change capture
  explanation: The database's logging or replication settings are not what the connector needs.
  rerun: will_fail
  owner: platform
  next:
    - Change the setting that the message names, and give each connector its own server ID or slot.
  examples:
    - 'A slave with the same server_uuid/server_id as this slave has connected to the master'

- id: kafka-routine
  role: harmless
  match:
    - 'was supplied but isn''t a known config'
    - 'were supplied but are not used yet'
    - '(?:Producer|Consumer|AdminClient|Kafka)Config values:'
    - 'Error registering AppInfo mbean'
    - 'The group member needs to have a valid member id'
    - 'INFO.{0,200}Node -?\d+ disconnected\.\s*\Z'
    - 'Disconnected \(after \d{6,}ms in state UP'
    - 'Resetting (?:generation and member id|the last seen epoch)'
    - 'Request joining group due to: group is already rebalancing'
  unless:
    - 'Caused by'
  label: Routine Kafka message
  examples:
    - 'WARN The configuration ''schema.registry.url'' was supplied but isn''t a known config.'
    - 'INFO ProducerConfig values: acks = -1'
