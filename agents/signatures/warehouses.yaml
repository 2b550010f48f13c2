# Redshift, Athena and Synapse, beyond their best-known errors in aws.yaml and azure.yaml.

- id: redshift-role
  class: auth
  match: 'is not authorized to assume IAM Role|Cannot find default IAM role on this cluster|User arn:aws:redshift\S{1,200} is not authorized|Unable to assume role.{0,80}Redshift'
  label: Redshift cannot use the IAM role
  explanation: The role in the COPY, UNLOAD or external schema is not attached to the cluster, or does not trust Redshift.
  rerun: will_fail
  owner: platform
  next: List the cluster's roles, and check the role's trust policy.
  examples: 'ERROR: User arn:aws:redshift:eu-west-1:1:dbuser:dw/loader is not authorized to assume IAM Role arn:aws:iam::1:role/copy'

- id: redshift-copy-options
  class: config
  match:
    - 'S3ServiceException:.{0,120}(?:Status 301|PermanentRedirect)|Manifest file is not in correct json format|Number of jsonpaths and the number of columns should match'
    - 'argument is not supported for (?:PARQUET|ORC) based COPY|Invalid credentials\. Must be of the format|External (?:catalog|schema) \S{1,200} (?:not found|does not exist)'
  label: The COPY or UNLOAD options are wrong
  explanation: The region, manifest, JSONPaths file or format options do not suit the files.
  rerun: will_fail
  owner: job
  next: Compare the statement's options with the bucket's region and the files' format.
  examples: 'ERROR: Number of jsonpaths and the number of columns should match. JSONPath size: 5, Number of columns in table or column list: 6'

- id: redshift-unsupported-sql
  class: code
  strength: plausible
  match:
    - 'Specified types or functions \(one per INFO message\) not supported|failed to find conversion function from "?unknown|cannot (?:alter|drop) (?:type of a )?column.{0,60}(?:used by a view|sort ?key|dist ?key)'
    - 'ALTER (?:TABLE|COLUMN).{0,60}cannot run inside a multiple commands statement|ERROR:\s{1,3}Assert\s{1,20}Detail'
  label: Redshift cannot run this SQL
  explanation: The statement uses something that Redshift lacks or runs only on its leader node, or it met a bug in the engine.
  rerun: will_fail
  owner: job
  next: Run the statement by hand, and check what changed in it.
  examples: 'ERROR: failed to find conversion function from "unknown" to character varying'

- id: athena-unsupported-sql
  class: code
  strength: plausible
  match:
    - '\b(?:FUNCTION_NOT_FOUND|AMBIGUOUS_NAME|EXPRESSION_NOT_(?:AGGREGATE|SCALAR|CONSTANT)|MISSING_COLUMN_(?:NAME|ALIASES)|DUPLICATE_COLUMN_NAME|INVALID_LITERAL|TYPE_MISMATCH): line \d'
    - '\bNOT_SUPPORTED: (?:Unsupported Hive type|Casting|Correlated)|Queries of this type are not supported'
  label: Athena rejected the query
  explanation: The query does not pass analysis, or uses something that this engine version lacks.
  rerun: will_fail
  owner: job
  next: Run it with EXPLAIN, and check whether the workgroup's engine version changed.
  examples: 'FUNCTION_NOT_FOUND: line 3:8: Function ''getdate'' not registered'

- id: athena-table-definition
  class: config
  strength: plausible
  match:
    - 'HIVE_(?:UNSUPPORTED_FORMAT|METASTORE_ERROR: .{0,200}(?:expected at the position|StorageDescriptor|type expected))|INVALID_TABLE_PROPERTY|VIEW_IS_STALE|is stale; it must be re-created'
    - 'Can not create a Path from an empty string|is configured for partition projection, but'
  label: The Athena table's definition is wrong
  explanation: The table or view in the catalog has a format, location, type or projection that Athena cannot use.
  rerun: will_fail
  owner: job
  next: Read SHOW CREATE TABLE, and compare it with the files and with the tables under the view.
  examples: 'HIVE_UNSUPPORTED_FORMAT: Unable to create input format'

- id: synapse-unsupported-sql
  class: code
  strength: plausible
  match:
    - 'Parse error at line: \d{1,6}, column: \d|not supported in distributed processing mode|is not supported in this version of SQL Server|cannot participate in a columnstore index'
    - 'Operation cannot be performed within a transaction'
  label: The Synapse SQL pool cannot run this statement
  explanation: Synapse pools take only a part of T-SQL, and this statement is outside it or does not parse.
  rerun: will_fail
  owner: job
  next: Run the statement by hand on the same pool, and check it against the pool's supported features.
  examples: 'Msg 103010, Level 16, State 1: Parse error at line: 4, column: 9: Incorrect syntax near ''LIMIT''.'

- id: synapse-pool-limits
  class: quota
  match: 'exceeded the (?:daily|weekly|monthly) data (?:processed )?limit|data limit for a period is exceeded|cannot be executed due to current resource constraints|exceeds the maximum (?:allowed )?transaction size'
  label: The Synapse SQL pool is at a limit
  explanation: The query needs more than the pool's size, resource class or cost limit allows.
  rerun: may_help
  next: Look at sys.dm_pdw_waits or the workspace's cost control, then split the work or raise the limit.
  examples: 'Query is rejected because SQL Serverless budget data limit for a period is exceeded.'
