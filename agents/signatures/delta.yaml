- id: delta-concurrent-write
  class: db_lock
  strength: certain
  match:
    - '\bConcurrent(?:Append|DeleteRead|DeleteDelete|Write)Exception'
    - 'DELTA_CONCURRENT_(?:APPEND|DELETE_READ|DELETE_DELETE|WRITE)'
    - 'Files were added to.{0,200}by a concurrent update'
    - 'This transaction attempted to (?:read|delete) one or more files that were deleted'
    - 'DELTA_MAX_COMMIT_RETRIES_EXCEEDED'
    - 'This commit has failed as it has been tried \d+ times'
    - 'Commit failed: a concurrent transactions? '
  label: Concurrent Delta write conflict
  explanation: Another writer committed to the same files or partition first, so this transaction was rolled back.
  rerun: may_help
  owner: job
  values:
    partition: 'added to partition \[([^\]]+)\]'
    operation: '"operation":"([^"]+)"'
  next:
    - Find the other writer with DESCRIBE HISTORY on the table.
    - Put the partition column in the MERGE or UPDATE condition, or run the writers in turn.
    - Retry with backoff; nothing was committed.
  examples:
    - 'io.delta.exceptions.ConcurrentAppendException: Files were added to partition [day=2024-03-01] by a concurrent update. Conflicting commit: {"operation":"MERGE"}'
    - '[DELTA_CONCURRENT_DELETE_READ] This transaction attempted to read one or more files that were deleted by a concurrent update.'

- id: delta-concurrent-metadata
  class: db_lock
  strength: certain
  match:
    - '\bMetadataChangedException'
    - '\bProtocolChangedException'
    - '\bConcurrentTransactionException'
    - 'DELTA_(?:METADATA_CHANGED|PROTOCOL_CHANGED|CONCURRENT_TRANSACTION)'
  label: Table changed during the write
  explanation: Another session created or altered the table during this write, or a second stream is using the same checkpoint.
  rerun: may_help
  owner: job
  next:
    - Find the conflicting commit with DESCRIBE HISTORY, and stop any duplicate of the job.
    - Run table creation and ALTER statements before the parallel writers start, then rerun.
  examples:
    - 'io.delta.exceptions.MetadataChangedException: The metadata of the Delta table has been changed by a concurrent update.'

- id: delta-schema-mismatch
  class: data
  strength: certain
  match:
    - 'A schema mismatch detected when writing to the Delta table'
    - 'DELTA_FAILED_TO_MERGE_FIELDS'
    - 'DELTA_MERGE_INCOMPATIBLE_(?:DATA|DECIMAL_)TYPE'
    - 'Failed to merge (?:fields|incompatible data types|decimal types)'
    - 'DELTA_(?:METADATA_MISMATCH|UPDATE_SCHEMA_MISMATCH|DUPLICATE_COLUMNS_FOUND|INVALID_CHARACTERS_IN_COLUMN_NAME|INSERT_COLUMN_(?:ARITY_)?MISMATCH|MERGE_UNRESOLVED_EXPRESSION|COLUMN_NOT_FOUND)'
    - 'cannot resolve \S+ in (?:UPDATE|INSERT) clause given columns'
    - 'DELTA_(?:CAST_OVERFLOW_IN_TABLE_WRITE|COMPLEX_TYPE_COLUMN_CONTAINS_NULL_TYPE|NESTED_FIELDS_NEED_RENAME|NOT_NULL_COLUMN_NOT_FOUND_IN_STRUCT|PARTITION_COLUMN_NOT_FOUND)'
  label: Data does not fit Delta schema
  explanation: The incoming columns or their types differ from the table's.
  rerun: will_fail
  owner: supplier
  values:
    column: 'merge fields ''([^'']+)'''
  next:
    - Compare the data's schema with DESCRIBE TABLE and find what changed upstream.
    - Cast changed types; set mergeSchema to true only if new columns are wanted.
  warning: An overwrite with overwriteSchema replaces the table's rows as well as its schema.
  examples:
    - 'AnalysisException: A schema mismatch detected when writing to the Delta table (Table ID: 5f1c).'
    - '[DELTA_FAILED_TO_MERGE_FIELDS] Failed to merge fields ''amount'' and ''amount'''

- id: delta-merge-duplicates
  class: data
  strength: certain
  match:
    - 'DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW'
    - 'Cannot perform Merge as multiple source rows matched'
    - 'MERGE_CARDINALITY_VIOLATION'
    - 'matched a single row from the target table with multiple rows of the source'
  label: Duplicate keys in MERGE source
  explanation: Several source rows match one target row, so the MERGE cannot choose between them.
  rerun: will_fail
  owner: supplier
  next:
    - Group the source by the merge key to find the duplicates.
    - Keep one row for each key with row_number() before merging.
  examples:
    - 'UnsupportedOperationException: Cannot perform Merge as multiple source rows matched and attempted to modify the same target row'

- id: delta-constraint
  class: data
  strength: certain
  match:
    - 'InvariantViolationException'
    - 'DELTA_(?:VIOLATE_CONSTRAINT|NOT_NULL_CONSTRAINT_VIOLATED|EXCEED_CHAR_VARCHAR_LIMIT|REPLACE_WHERE_MISMATCH|MISSING_NOT_NULL_COLUMN_VALUE)'
    - 'does not conform to partial table overwrite'
    - 'Data written out does not match replaceWhere'
  label: Row breaks a Delta constraint
  explanation: A row breaks a NOT NULL, CHECK, length or replaceWhere rule, so nothing was written.
  rerun: will_fail
  owner: supplier
  values:
    column: 'violated for column: (\w+)'
  next:
    - Filter the input with the opposite of the rule to find the rows.
    - Correct or quarantine them, then rerun.
  examples:
    - 'DeltaInvariantViolationException: NOT NULL constraint violated for column: order_id.'

- id: delta-files-missing
  class: data
  match:
    - 'A file referenced in the transaction log cannot be found'
    - 'DELTA_(?:FILE_NOT_FOUND|TRUNCATED_TRANSACTION_LOG|VERSIONS_NOT_CONTIGUOUS|MISSING_FILES_UNEXPECTED_VERSION|LOG_FILE_NOT_FOUND|MISSING_CHANGE_DATA|MISSING_PART_FILES|TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION|STATE_RECOVER_ERROR)'
    - 'DBR_FILE_NOT_EXIST'
    - 'Unable to reconstruct state at version'
    - 'Versions \(.{0,200}\) are not contiguous'
    - 'Cannot time travel Delta table to version'
    - 'stream from your Delta table was expecting process data from version'
  label: Delta files or history removed
  explanation: Files that the table's log or a reader needs are gone, through VACUUM, log retention, a lifecycle rule or a manual delete.
  rerun: will_fail
  owner: job
  next:
    - Check DESCRIBE HISTORY for a VACUUM, and the storage audit log for deletes.
    - Restore the files from storage versioning, or reload the affected range.
  warning: FSCK REPAIR TABLE and ignoreMissingFiles hide the error by giving up the missing rows.
  examples:
    - 'FileReadException: Error while reading file dbfs:/lake/orders/part-0001.parquet. A file referenced in the transaction log cannot be found.'
    - '[DELTA_VERSIONS_NOT_CONTIGUOUS] Versions (0, 2) are not contiguous.'

- id: delta-stream-source-changed
  class: data
  strength: certain
  match:
    - 'DELTA_SOURCE_(?:TABLE_IGNORE_CHANGES|IGNORE_DELETE)'
    - 'Detected (?:a data update|deleted data).{0,400}(?:source table|streaming source)'
    - 'DELTA_SCHEMA_CHANGED'
    - 'DELTA_SCHEMA_CHANGE_SINCE_ANALYSIS'
    - 'DELTA_STREAMING_(?:INCOMPATIBLE_SCHEMA_CHANGE|METADATA_EVOLUTION)'
  label: Streaming source table was changed
  explanation: The stream expects appends only, but its source was updated, altered or recreated.
  rerun: will_fail
  owner: supplier
  next:
    - Find the commit with DESCRIBE HISTORY on the source.
    - Read the change data feed, or set skipChangeCommits if updates may be ignored. An added column needs only a restart.
  warning: A new checkpoint reads the whole source again and can duplicate rows in the target.
  examples:
    - '[DELTA_SOURCE_TABLE_IGNORE_CHANGES] Detected a data update (for example part-0003.parquet) in the source table at version 42.'

- id: delta-table-missing
  class: data
  strength: plausible
  match:
    - 'DELTA_(?:MISSING_DELTA_TABLE|TABLE_NOT_FOUND|PATH_DOES_NOT_EXIST|MISSING_TRANSACTION_LOG)'
    - '\S is not a Delta table'
    - 'there is no transaction log present'
    - 'iceberg\.exceptions\.(?:NoSuchTable|NotFound)Exception'
    - 'Hoodie table not found in path'
  label: No table at that path
  explanation: The table, its log or its metadata file is not where the job looked.
  rerun: will_fail
  owner: job
  next:
    - List the path and look for _delta_log, metadata or .hoodie.
    - Check that the upstream job ran and that the path belongs to this environment.
  examples:
    - 'AnalysisException: `/lake/silver/orders` is not a Delta table.'
    - 'org.apache.iceberg.exceptions.NotFoundException: Location does not exist: s3://lake/orders/metadata/00012.metadata.json'

- id: delta-setup
  class: config
  match:
    - 'DELTA_CONFIGURE_SPARK_SESSION_WITH_EXTENSION'
    - 'This Delta operation requires the SparkSession to be configured'
    - 'Failed to find (?:the )?data source: (?:delta|iceberg|hudi)'
    - '\bInvalidProtocolVersionException'
    - 'DELTA_(?:INVALID_PROTOCOL_VERSION|UNSUPPORTED_FEATURES_FOR_(?:READ|WRITE)|CREATE_TABLE_WITH_(?:NON_EMPTY_LOCATION|DIFFERENT_)|INVALID_FORMAT|VACUUM_RETENTION_PERIOD_TOO_SHORT)'
    - 'Delta protocol version.{0,60}(?:too new|is not supported)'
    - 'A transaction log for (?:Databricks )?Delta was found at'
    - 'Are you sure you would like to vacuum files with such a low retention period'
    - 'Cannot find catalog plugin class for catalog'
    - 'Config conflict\(key'
    - 'hoodie only support org\.apache\.spark\.serializer\.KryoSerializer'
    - 'DELTA_UNSUPPORTED_(?:DROP|RENAME)_COLUMN'
    - 'DELTA_(?:UNKNOWN_CONFIGURATION|CANNOT_MODIFY_APPEND_ONLY|CHANGE_TABLE_FEED_DISABLED|FEATURES?_REQUIRES?_MANUAL_ENABLEMENT|CLUSTERING_\w{1,40}MISMATCH)'
  label: Table format set up wrongly
  explanation: The session lacks the format's library or extension, is too old for the table, or uses options that clash with it.
  rerun: will_fail
  owner: job
  next:
    - Check spark.sql.extensions, the catalog setting, and that the library matches the Spark version.
    - Compare the job's format and options with DESCRIBE DETAIL on the table.
  examples:
    - '[DELTA_UNSUPPORTED_FEATURES_FOR_READ] Unable to read this table because it requires reader table feature(s) that are unsupported: deletionVectors.'
    - 'java.lang.ClassNotFoundException: Failed to find data source: delta.'

- id: iceberg-commit-conflict
  class: db_lock
  strength: likely
  match:
    - 'iceberg\.exceptions\.CommitFailedException'
    - 'CommitFailedException: (?:Cannot commit|Commit failed|Requirement failed|Base metadata location)'
    - 'Found (?:new )?conflicting (?:delete )?files that can (?:contain|apply to) records'
    - 'Cannot commit, (?:missing data files|found new (?:position )?delete)'
    - 'Missing required files to delete'
    - 'ICEBERG_COMMIT_ERROR'
    - 'iceberg\.hive\.[\w$]{0,60}(?:LockException|WaitingForLock)'
  label: Concurrent Iceberg commit conflict
  explanation: Another writer or a compaction changed the Iceberg table first, or holds its commit lock.
  rerun: may_help
  owner: job
  next:
    - Find the other writer in the table's snapshots metadata table.
    - Raise commit.retry.num-retries, and keep compaction away from partitions being written.
  examples:
    - 'org.apache.iceberg.exceptions.CommitFailedException: Cannot commit glue.sales.orders because Glue detected concurrent update'
    - 'ValidationException: Found conflicting files that can contain records matching true'

- id: iceberg-commit-unknown
  role: symptom
  match:
    - '\bCommitStateUnknownException'
  label: Iceberg commit outcome unknown
  explanation: The catalog did not answer the commit, which may or may not have been applied.
  next:
    - Look for the commit in the table's snapshots metadata table.
    - Read the catalog's or metastore's log for that moment.
  warning: A rerun duplicates the rows if the commit went through.
  examples:
    - 'org.apache.iceberg.exceptions.CommitStateUnknownException: Cannot determine whether the commit was successful or not'

- id: hudi-write-conflict
  class: db_lock
  strength: likely
  match:
    - '\bHoodieWriteConflictException'
    - 'Cannot resolve conflicts for overlapping writes'
    - 'HoodieLockException: Unable to acquire'
  label: Hudi write conflict or lock
  explanation: Two Hudi writers touched the same file groups, or one could not get the table lock.
  rerun: may_help
  owner: job
  next:
    - Look for inflight instants in .hoodie to find the other writer.
    - Run the writers in turn, or raise hoodie.write.lock.wait_time_ms and hoodie.write.lock.num_retries.
  examples:
    - 'org.apache.hudi.exception.HoodieWriteConflictException: java.util.ConcurrentModificationException: Cannot resolve conflicts for overlapping writes'

- id: iceberg-hudi-bad-records
  class: data
  strength: likely
  match:
    - 'HoodieKeyException: recordKey values?'
    - '\bSchema(?:Backwards)?CompatibilityException'
    - 'Failed schema compatibility check'
    - 'Cannot write incompatible dataset to table with schema'
  label: Records do not fit the table
  explanation: A record key is empty, or the incoming schema cannot be evolved into the table's.
  rerun: will_fail
  owner: supplier
  next:
    - Compare the batch's schema with the table's, and look for null keys.
    - Cast or quarantine the records before the write.
  examples:
    - 'org.apache.hudi.exception.HoodieKeyException: recordKey value: "null" for field: "order_id" cannot be null or empty.'

- id: hudi-write-failed
  role: symptom
  match:
    - '\bHoodie(?:Upsert|Insert|Commit|Rollback|Compaction)Exception'
  label: Hudi write failed
  explanation: Hudi wraps whatever went wrong during the write in this exception.
  next:
    - Read the last Caused by line, or the log of the first executor that failed.
    - Check .hoodie for the instant that was left inflight.
  examples:
    - 'org.apache.hudi.exception.HoodieUpsertException: Failed to upsert for commit time 20240301101500'

- id: delta-checkpoint-other-table
  class: config
  strength: hint
  warning: A new checkpoint reads the source from the start and can duplicate rows.
  match:
    - 'DIFFERENT_DELTA_TABLE_READ_BY_STREAMING_SOURCE'
    - 'streaming query was reading from an unexpected Delta table'
    - 'Delta table \S+ doesn.t exist\. Please delete your streaming query checkpoint'
  label: Checkpoint belongs to another table
  explanation: The stream's checkpoint was made for a different table. The source was recreated, or the path is shared.
  rerun: will_fail
  owner: job
  next:
    - 'Check DESCRIBE HISTORY for a recreated source, and give each stream its own checkpoint.'
  examples:
    - 'The streaming query was reading from an unexpected Delta table (id = ''a1'').'

- id: delta-unsupported-statement
  class: code
  strength: hint
  match:
    - '\[DELTA_(?:UNSUPPORTED_|NON_DETERMINISTIC_|AGGREGATION_NOT_|NON_LAST_|CONFLICT_SET_|OPERATION_ON_\w{0,10}VIEW|MERGE_MISSING_)'
  label: Delta does not allow the statement
  explanation: The job asked for an operation that Delta does not support in that form.
  rerun: will_fail
  owner: job
  next:
    - 'Look up the error condition, and rewrite the statement or check the runtime''s version.'
  examples:
    - '[DELTA_UNSUPPORTED_SUBQUERY] Subqueries are not supported in the DELETE'
