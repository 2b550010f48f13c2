# Kafka Connect and Debezium. What they share with any Kafka client is in kafka.yaml.

- id: connect-rebalance
  class: db_lock
  strength: hint
  match: 'RebalanceNeededException|Cannot complete request (?:momentarily due to stale configuration|because of a conflicting operation)'
  label: Kafka Connect is rebalancing
  explanation: The workers were sharing out connectors when the request came.
  rerun: may_help
  owner: platform
  next: Retry; if it goes on, check that every worker has the same group.id and its own advertised address.
  examples: 'ConnectRestException: Cannot complete request because of a conflicting operation (e.g. worker rebalance)'

- id: connect-sink-table
  class: data
  strength: plausible
  match:
    - 'Cannot ALTER (?:TABLE )?\S{1,200} to add missing field|is missing fields \(.{1,600}\) and auto-evolution is disabled|type doesn''t have a mapping to the SQL database column type'
    - 'SchemaProjectorException|SchemaBuilderException|is not a valid field name'
  label: The record does not fit the sink's table
  explanation: The record has fields or types that the table or an earlier schema does not.
  rerun: will_fail
  owner: supplier
  next: Compare the topic's latest schema with the table, then alter the table or drop the field with a transform.
  examples: 'ConnectException: Cannot ALTER TABLE "orders" to add missing field SinkRecordField{name=''tax''}, as the field is not optional'

- id: connect-settings
  class: config
  match:
    - 'PK mode for table .{1,200} is RECORD_(?:KEY|VALUE)|Write to table .{1,200} in UPSERT mode requires key field names|Value schema must be of type Struct'
    - 'Error configuring an instance of \w{1,80}(?:Task|Connector)|Cannot make incremental queries using|must be (?:set|specified) when using mode'
  label: The connector's settings are wrong
  explanation: The connector's key mode, converter or query mode does not suit the records or the table.
  rerun: will_fail
  next: Validate the settings with PUT /connector-plugins/NAME/config/validate, and check the converters.
  examples: 'ConnectException: PK mode for table ''orders'' is RECORD_KEY, but record key schema is missing'

- id: connect-task-stopped
  role: symptom
  strength: hint
  match:
    - 'Task threw an uncaught and unrecoverable exception|Task is being killed and will not recover|Exiting WorkerSinkTask due to unrecoverable exception'
    - 'An exception occurred in the change event producer|Error processing binlog event'
  label: A Kafka Connect task stopped
  explanation: The task stays stopped until it is restarted, and the error under this line says why.
  next: Read the trace in GET /connectors/NAME/status, mend its cause, then restart the task.
  examples: 'ERROR WorkerSinkTask{id=orders-0} Task threw an uncaught and unrecoverable exception'

- id: debezium-source-setup
  class: config
  match:
    - '(?:binlog_row_image|binlog_format|archive_?log mode).{0,60}(?:required|must be|not (?:set|enabled))|\$changeStream stage is only supported on replica sets'
    - '(?:is not enabled for|does not have) Change Data Capture|No table has enabled CDC|logical decoding (?:requires|cannot be used)|Creation of replication slot failed'
  label: The database is not set up for Debezium
  explanation: Change capture is off for the database or the table, or its log is in a format that Debezium cannot read.
  rerun: will_fail
  owner: platform
  next: Check the database's logging settings and the table's capture against the connector's requirements.
  examples: 'DebeziumException: Creation of replication slot failed'

- id: debezium-schema-history
  class: data
  strength: plausible
  match: 'io\.debezium\.text\.ParsingException|Unable to (?:find|locate) (?:the )?(?:table|schema) .{0,120}(?:history|relational model)|Invalid number of (?:columns|fields).{0,80}expected'
  label: Debezium's schema history does not match the table
  explanation: Debezium could not follow a change to a table's definition, so rows no longer fit what it remembers.
  rerun: will_fail
  owner: platform
  next: Find the DDL that ran just before, then recover the schema history or take a new snapshot.
  examples: 'io.debezium.text.ParsingException: no viable alternative at input ''ALTER TABLE orders'''
