- id: bigquery-rate-limit
  class: quota
  strength: certain
  match:
    - 'Exceeded rate limits: '
    - 'Quota exceeded: Your (?:table|project|user|project_and_region|usage)'
    - 'Custom quota exceeded'
    - 'Too many DML statements outstanding against table'
    - '\bjobRateLimitExceeded'
    - 'Exceeds ''[^'']{1,60}'' quota'
    - 'Query exceeded limit for bytes billed'
    - '\bbytesBilledLimitExceeded'
  label: BigQuery rate or quota limit
  explanation: BigQuery refused the work because a table, user or project limit was reached. It reports these as 403 or 400, but permissions are not at fault.
  rerun: may_help
  owner: job
  values:
    quota: 'exceeded quota for ([^.\n]{1,80})'
  next:
    - Batch small loads and DML statements into fewer, larger jobs, and retry with backoff.
    - Find the heavy user in INFORMATION_SCHEMA.JOBS; a daily or custom quota must refill or be raised.
  examples:
    - '403 Exceeded rate limits: too many table update operations for this table.'
    - 'Quota exceeded: Your table exceeded quota for imports or query appends per table.'

- id: bigquery-memory
  class: oom
  strength: certain
  match:
    - 'query could not be executed in the allotted memory'
    - 'Resources exceeded during query execution:? .{0,80}(?:out of memory|memory limit)'
    - 'UDF out of memory'
  label: BigQuery query out of memory
  explanation: One stage needed more memory than a slot has, usually for a global sort, a window or a skewed join.
  rerun: will_fail
  owner: job
  values:
    used: 'Peak usage: (\d+%)'
  next:
    - Drop the outer ORDER BY or add a LIMIT, and partition window functions.
    - Find the stage in the execution graph and split the query there.
  examples:
    - 'Resources exceeded during query execution: The query could not be executed in the allotted memory. Peak usage: 128% of limit.'

- id: bigquery-query-limit
  class: quota
  strength: plausible
  match:
    - 'Not enough resources for query planning'
    - 'exceeded the maximum disk and memory limit available for shuffle'
    - 'Response too large to return'
    - '\bresponseTooLarge\b'
    - '\bbillingTierLimitExceeded'
    - 'Query exceeded resource limits'
    - 'Too many partitions produced by query'
    - 'Cannot query rows larger than'
    - 'The query is too large'
  label: BigQuery job exceeds a limit
  explanation: The job is beyond a fixed BigQuery limit on complexity, shuffle, result size or partitions.
  rerun: will_fail
  owner: job
  next:
    - Split the query, writing intermediate results to tables.
    - Send large results to a destination table, and write fewer partitions in each job.
  examples:
    - 'Resources exceeded during query execution: Not enough resources for query planning - too many subqueries or query is too complex.'
    - '403 Response too large to return. Consider specifying a destination table in your job configuration.'

- id: bigquery-concurrent-update
  class: db_lock
  strength: certain
  match:
    - 'Could not serialize access to table \S+ due to concurrent update'
    - 'Transaction is aborted due to concurrent update against table'
    - 'statement over table \S+ would affect rows in the streaming buffer'
  label: Conflicting BigQuery writes
  explanation: Another statement changed the table first, or the rows are still held in the streaming buffer.
  rerun: may_help
  owner: job
  values:
    table: '(?:access to|against|over) table ([\w.:-]+\w)'
  next:
    - Find overlapping jobs in INFORMATION_SCHEMA.JOBS and run them in turn.
    - For streamed rows, exclude the last 90 minutes or move to the Storage Write API.
  examples:
    - 'Could not serialize access to table acme:sales.orders due to concurrent update'
    - 'UPDATE or DELETE statement over table acme.sales.orders would affect rows in the streaming buffer, which is not supported'

- id: bigquery-bad-rows
  class: data
  strength: certain
  match:
    - '(?:CSV|JSON) (?:table|processing) encountered too many errors'
    - 'Error while reading data, error message: '
    - 'Error while reading table: '
    - 'JSON parsing error in row starting at position'
    - 'Could not parse ''.{0,200}'' as \w+ for field'
    - 'Too many values in (?:row|line)'
    - 'CSV table references column position \d+'
    - 'Missing close (?:double )?quote'
    - 'Required field \S+ cannot be null'
    - '\bBad (?:int64|double|bool) value'
    - 'Invalid (?:NUMERIC|BIGNUMERIC) value: '
    - 'Scalar subquery produced more than one element'
    - 'UPDATE/MERGE must match at most one source row'
    - 'Array cannot have a null element'
    - 'reason\W{1,6}invalid\W{1,8}location\W{1,6}\w{1,128}\W{1,8}debugInfo'
    - 'debugInfo\W.{0,500}reason\W{1,6}invalid["'']'
    - 'Array specified for non-repeated field'
    - 'Repeated (?:record|value) added outside of an array'
    - 'This field:? \S{0,128} ?is not a record'
    - 'JSON object specified for non-record field'
    - 'Cannot convert value to (?:integer|floating point|boolean|string)'
    - 'Missing required fields?: Msg_'
    - 'is outside the allowed bounds\. You can only stream to'
    - 'Timestamp field value is out of range'
    - '\bAppendSeriali[sz]?(?:a)?tionError'
    - 'Errors found while processing rows'
    - 'Failed to parse input string "'
    - '\b400 Invalid (?:date|timestamp|datetime string|time string):? ["'']'
    - 'Cannot return an invalid timestamp value'
    - '\bBad character \(ASCII 0\) encountered'
    - 'Data between close (?:double )?quote.{0,8} and field separator'
  unless:
    - 'Error while reading (?:data|table).{0,300}(?:Permission denied|Access Denied|Resources exceeded|overloaded)'
  label: BigQuery rejected malformed rows
  explanation: Some rows cannot be parsed as, or do not satisfy, what the table or query expects.
  rerun: will_fail
  owner: supplier
  values:
    column: 'for field (\w+)'
    path: '(gs://[^\s;,''"]+)'
  next:
    - Read the job's errors[] with bq show --format=prettyjson -j JOB_ID for the file, row and column.
    - Correct the data or the format options (delimiter, allow_quoted_newlines, skip_leading_rows).
  warning: Raising max_bad_records drops the bad rows without failing.
  examples:
    - 'Error while reading data, error message: Could not parse ''n/a'' as INT64 for field quantity (position 3) File: gs://landing/orders.csv'
    - '400 UPDATE/MERGE must match at most one source row for each target row'

- id: bigquery-schema-drift
  class: data
  strength: certain
  match:
    - 'Provided Schema does not match Table'
    - 'Field \S+ has changed (?:type|mode) from'
    - 'Invalid schema update'
    - 'Cannot add (?:required )?fields (?:\(field|to an existing schema)'
    - '\bno such field: \S'
    - 'Parquet column ''[^'']+'' has type \S+ which does not match'
    - 'Inserted row has wrong column count'
    - 'Input schema has more fields than BigQuery schema'
    - '\bSCHEMA_MISMATCH_EXTRA_FIELDS'
  label: BigQuery schema does not match
  explanation: The incoming columns or types differ from those of the table.
  rerun: will_fail
  owner: supplier
  values:
    column: 'Field (\S+) has changed'
    table: 'match Table ([\w.:-]+\w)'
  next:
    - Compare the input with bq show --schema DATASET.TABLE.
    - Give an explicit schema instead of autodetect; accept new columns with --schema_update_option=ALLOW_FIELD_ADDITION.
  warning: WRITE_TRUNCATE gets past the error by replacing the table's rows.
  examples:
    - 'Provided Schema does not match Table acme:sales.orders. Field amount has changed type from NUMERIC to STRING'

- id: bigquery-missing-object
  class: data
  strength: plausible
  match:
    - 'Not found: (?:Table|Uris?|Files?|Dataset|Partition)\b'
    - 'Name \w+ not found inside \w'
    - 'Field name \w+ does not exist in STRUCT'
    - 'does not match any table'
  unless:
    - 'Not found: Dataset \S+ was not found in location'
  label: BigQuery input not found
  explanation: A table, column or source file that the job names is not there.
  rerun: will_fail
  owner: supplier
  values:
    resource: '(?:Not found: \w+|Unrecognized name:) ([\w.:/*-]+)'
  next:
    - Check with bq show or gcloud storage ls, and see whether the upstream job ran.
    - Look for a rename, a drop or an expiry in the audit log.
  examples:
    - '404 Not found: Table acme:sales.orders_20240301 was not found in location US'

- id: bigquery-wrong-settings
  class: config
  strength: likely
  match:
    - 'Not found: Dataset \S+ was not found in location'
    - 'Cannot read and write in different locations'
    - 'Incompatible table partitioning specification'
    - 'Cannot replace a table with a different partitioning spec'
    - 'Not found: (?:Project|Connection) \S'
    - 'Either temporary or persistent GCS bucket must be set'
    - 'Invalid (?:project|dataset|table) ID ["'']'
    - 'Cannot reference a standard SQL view in a legacy SQL query'
    - 'Streaming insert is not allowed in the free tier'
    - 'Table \S+ is not allowed for this operation because it (?:is )?currently (?:has type|a) '
  label: BigQuery location or option wrong
  explanation: The job's location, project or partitioning does not agree with the dataset, or the dataset name is wrong.
  rerun: will_fail
  owner: job
  next:
    - Compare the job's settings with bq show --format=prettyjson on the dataset or table.
    - Set --location and the project explicitly.
  examples:
    - '404 Not found: Dataset acme:sales was not found in location US'

- id: bigquery-invalid-sql
  class: code
  strength: plausible
  match:
    - 'Syntax error: (?:Unexpected|Expected|Unclosed|Illegal).{0,300}at \[\d+:\d+\]'
    - 'No matching signature for (?:operator|function|aggregate function|analytic function)'
    - 'which is neither grouped nor aggregated'
    - 'Column name \w+ is ambiguous'
    - 'Function not found: \w'
    - 'Cannot query over table \S+ without a filter over column'
    - 'Correlated subqueries that reference other tables are not supported'
    - 'must be qualified with a dataset'
    - 'Duplicate column names in the result are not supported'
    - 'in (?:UNION|EXCEPT|INTERSECT) (?:ALL|DISTINCT) (?:has incompatible types|have mismatched column count)'
    - 'Cannot access field \w+ on a value with type'
    - '(?:UPDATE|DELETE) must have a WHERE clause'
    - 'Aggregate function \w+ not allowed in'
    - 'Query parameter ''\w+'' not found'
  label: Invalid BigQuery SQL
  explanation: BigQuery rejected the statement before running it.
  rerun: will_fail
  owner: job
  values:
    position: 'at \[(\d+:\d+)\]'
  next:
    - Look at that line and column in the rendered SQL; check the fix with bq query --dry_run.
    - If the SQL has not changed, look for an empty template variable or a changed column type.
  examples:
    - '400 Syntax error: Unexpected keyword FROM at [7:1]'
    - 'No matching signature for operator = for argument types: DATE, STRING at [3:7]'

- id: gcp-api-quota
  class: quota
  strength: certain
  match:
    - 'Quota exceeded for (?:quota (?:metric|group|limit)|metric)'
    - '\b(?:user)?rateLimitExceeded\b'
    - 'reason\W{1,8}(?:quotaExceeded|dailyLimitExceeded|RATE_LIMIT_EXCEEDED)'
    - 'exceeded the rate limit for (?:object mutation|bucket)'
    - 'rate of change requests to the (?:object|bucket).{0,200}exceeds the rate limit'
    - 'api_core\.exceptions\.TooManyRequests'
  label: Google API quota exceeded
  explanation: Calls came faster than the API's quota allows, or one object was rewritten too often. The status may be 403 or 429.
  rerun: may_help
  owner: platform
  values:
    quota: 'quota metric ''([^'']+)'''
  next:
    - Lower the caller's concurrency and retry with exponential backoff.
    - Find the metric under IAM & Admin > Quotas and ask for more if the load is expected.
  examples:
    - '429 Quota exceeded for quota metric ''Read requests'' and limit ''Read requests per minute'' of service ''dataproc.googleapis.com'''
    - 'The object lake/state.json exceeded the rate limit for object mutation operations (create, update, and delete).'

- id: gcp-compute-quota
  class: quota
  strength: certain
  match:
    - 'Quota ''\w+'' exceeded'
    - 'Insufficient ''\w+'' quota'
    - '\bQUOTA_EXCEEDED: '
    - 'has insufficient (?:resource )?quota\(s\)'
    - '\bIP_SPACE_EXHAUSTED'
    - 'IP space of ''[^'']+'' is exhausted'
    - 'Dataflow quota error for jobs-per-project quota'
  label: Compute quota or addresses exhausted
  explanation: The project has used up a regional quota, or the subnet has no free addresses.
  rerun: will_fail
  owner: platform
  values:
    quota: '(?:Quota|Insufficient) ''(\w+)'''
    limit: 'Limit: (\d+(?:\.\d+)?)'
  next:
    - Compare usage and limits with gcloud compute regions describe REGION.
    - Delete idle clusters or ask for fewer workers; otherwise request quota or expand the subnet's range.
  examples:
    - 'QUOTA_EXCEEDED: Quota ''IN_USE_ADDRESSES'' exceeded.  Limit: 8.0 in region europe-west1.'
    - 'INVALID_ARGUMENT: Insufficient ''CPUS'' quota. Requested 96.0, available 24.0.'

- id: gcp-stockout
  class: quota
  strength: certain
  match:
    - 'ZONE_RESOURCE_POOL_EXHAUSTED'
    - 'does not have enough resources available to fulfill the request'
    - 'VM instance.{0,120}is currently unavailable in the \S+ zone'
  label: Zone has no free machines
  explanation: Google has no machines of this type free in the zone. The project's quota is not the limit.
  rerun: may_help
  owner: provider
  values:
    zone: 'zones/([\w-]+)'
  next:
    - Give only a region so that a zone is picked for you, or change the machine family.
    - Reserve capacity for jobs that cannot wait.
  examples:
    - 'The zone ''projects/acme/zones/us-central1-b'' does not have enough resources available to fulfill the request.'

- id: gcp-iam-denied
  class: auth
  strength: certain
  match:
    - 'Access Denied: (?:Table|Dataset|Project|BigQuery|File|Job|Connection|Routine|Model)\b'
    - 'does not have \w+\.\w+\.\w+ (?:access|permission)'
    - 'Permission \\?[''"]?\w+\.\w+\.\w+\\?[''"]? denied'
    - 'Required ''\w+\.\w+\.\w+'' permission'
    - 'IAM_PERMISSION_DENIED'
    - 'The caller does not have permission'
    - 'User not authorized to (?:perform this action|act as service account)'
    - 'Current user cannot act as service account'
    - 'Permission denied while (?:getting Drive credentials|globbing file pattern)'
    - 'Permission denied on (?:Cloud KMS key|resource project)'
    - 'Permissions verification for controller service account failed'
    - 'ACCESS_TOKEN_SCOPE_INSUFFICIENT'
    - 'Request had insufficient authentication scopes'
    - 'Provided scope\(s\) are not authorized'
    - 'The request was not authenticated\. Either allow'
  unless:
    - 'VPC Service Controls'
  label: IAM permission missing
  explanation: The calling account lacks a role on the resource, or its token lacks the scope.
  rerun: will_fail
  owner: platform
  values:
    principal: '([\w.-]{1,100}@[\w.-]{1,100}\.gserviceaccount\.com)'
    permission: '(?:does not have|Permission|Required) ''?(\w+\.\w+\.\w+)'
  next:
    - Confirm which service account the job runs as, and check it with gcloud policy-troubleshoot iam.
    - Look for a recent SetIamPolicy in the audit log, and grant the narrowest role that holds the permission.
  examples:
    - '403 etl@acme.iam.gserviceaccount.com does not have storage.objects.get access to the Google Cloud Storage object.'
    - 'Access Denied: Table acme:sales.orders: User does not have permission to query table acme:sales.orders'

- id: gcp-perimeter
  class: auth
  strength: certain
  match:
    - 'Request is prohibited by organization.{1,6}s policy'
    - 'vpcServiceControlsUniqueIdentifier'
    - 'SECURITY_POLICY_VIOLATED'
  label: Blocked by VPC Service Controls
  explanation: A service perimeter refused the call. Granting IAM roles will not help.
  rerun: will_fail
  owner: platform
  values:
    violation: 'UniqueIdentifier: ?([\w-]+)'
  next:
    - Search the policy audit log for the unique identifier.
    - Ask the perimeter's owner for an ingress or egress rule for this identity.
  examples:
    - '403 VPC Service Controls: Request is prohibited by organization''s policy. vpcServiceControlsUniqueIdentifier: Zk3a9Qx'

- id: gcp-credentials
  class: auth
  strength: certain
  match:
    - 'invalid_grant.{0,80}(?:Invalid JWT|account not found|expired or revoked|reauth|Bad Request)'
    - 'Invalid JWT(?: Signature|: Token must be)'
    - '\bDefaultCredentialsError'
    - 'Could not automatically determine credentials'
    - '(?:Your|Application) default credentials (?:were not found|are not available)'
    - 'Request (?:had invalid|is missing required) authentication credential'
    - 'Anonymous caller does not have'
    - 'Reauthentication (?:is needed|required|failed)'
    - '\bACCESS_TOKEN_EXPIRED'
    - 'service account.{0,120}(?:is disabled|(?:was|has been) (?:deleted|disabled))'
  label: Google credentials invalid or missing
  explanation: The key or token is absent, expired or revoked, or its service account is disabled.
  rerun: will_fail
  owner: platform
  next:
    - Check the key with gcloud iam service-accounts keys list --iam-account ACCOUNT, and check the host's clock.
    - Replace the key, or attach a service account to the workload so that none is needed.
  examples:
    - 'google.auth.exceptions.RefreshError: (''invalid_grant: Invalid JWT Signature.'', {''error'': ''invalid_grant''})'
    - '401 Request had invalid authentication credentials. Expected OAuth 2 access token'

- id: gcp-project-setup
  class: config
  strength: certain
  match:
    - 'has not been used in project \S+ before or it is disabled'
    - '\bSERVICE_DISABLED\b'
    - '\baccessNotConfigured\b'
    - 'Some Cloud APIs need to be enabled'
    - '\bBILLING_DISABLED\b'
    - 'Billing has not been enabled for this project'
    - 'billing account for the owning project is disabled'
    - 'Constraint constraints/[\w.]+ violated'
    - 'violates constraint \W?constraints/'
    - 'requester pays bucket but no user project'
  label: API, billing or policy setting
  explanation: The project has the API or billing turned off, or an organisation policy forbids the requested setting.
  rerun: will_fail
  owner: platform
  values:
    resource: '(constraints/[\w.]+|\w+\.googleapis\.com)'
  next:
    - Check that the project named is the intended one, then run gcloud services enable API or relink billing.
    - For a constraint, change the job to comply, for example by turning off public addresses.
  examples:
    - '403 Cloud Dataproc API has not been used in project 1234567890 before or it is disabled.'
    - 'Constraint constraints/compute.vmExternalIpAccess violated for project acme.'

- id: gcs-object-missing
  class: data
  strength: plausible
  match:
    - 'No such object: [\w.-]+/'
    - 'No URLs matched: '
    - 'following URLs matched no objects'
    - 'One or more URLs matched no objects'
    - '(?:File|Item) not found: ''?gs://'
    - 'No files (?:found based on the file pattern|matched spec)'
    - '\b404 GET https://storage\.googleapis\.com'
  unless:
    - 'bucket does not exist'
  label: Cloud Storage object missing
  explanation: The object or pattern that the job reads is not in the bucket.
  rerun: will_fail
  owner: supplier
  values:
    path: '(?:No such object: |gs://)([^\s''",]+)'
  next:
    - List the prefix with gcloud storage ls --all-versions.
    - Check that the producer finished, and that no lifecycle rule or parallel job removed the object.
  examples:
    - 'google.api_core.exceptions.NotFound: 404 No such object: landing/orders/2024-03-01.csv'
    - 'CommandException: No URLs matched: gs://landing/orders/*.csv'

- id: gcs-write-race
  class: db_lock
  strength: likely
  match:
    - '\bconditionNotMet\b'
    - 'At least one of the pre-conditions you specified did not hold'
    - 'Too much contention on these (?:datastore entities|documents)'
    - '\bABORTED\b.{0,60}Transaction was aborted'
  label: Object changed by another writer
  explanation: Another writer changed the object or row between this job's read and its write.
  rerun: may_help
  owner: job
  next:
    - Look for two runs or task attempts writing the same name.
    - Read again and retry, or give each writer its own prefix.
  examples:
    - '412 Precondition Failed: At least one of the pre-conditions you specified did not hold.'

- id: gcp-resource-missing
  class: config
  strength: likely
  match:
    - 'Resource not found \(resource='
    - 'The resource ''projects/[^'']+'' was not found'
    - 'Not found: Cluster projects/'
    - 'Secret (?:Version )?\[projects/[^\]]+\] (?:not found|is in (?:DISABLED|DESTROYED))'
    - 'Invalid value for field ''resource\.'
    - 'Machine type.{0,80}does not exist in zone'
    - 'The Cloud SQL instance does not exist'
    - 'Unable to open template file'
    - 'The workflow could not be created\. Causes:.{0,200}(?:not found|invalid|does not exist)'
    - 'Unable to get machine type information'
    - 'image version \S{1,60} can no longer be used'
    - 'Could not resolve image version'
  label: Named Google resource not found
  explanation: A topic, subscription, cluster, network, secret or template in the job's settings does not exist there.
  rerun: will_fail
  owner: job
  values:
    resource: '(?:\(resource=|The resource '')([^)'']+)'
  next:
    - Check the name, project and region with the matching gcloud describe command.
    - Look for a deletion in the audit log; idle subscriptions and clusters can also expire.
  examples:
    - 'NOT_FOUND: Resource not found (resource=orders-sub).'
    - 'The resource ''projects/acme/regions/us-east1/subnetworks/etl'' was not found'

- id: gcp-backend-error
  class: service_down
  strength: plausible
  match:
    - 'reason\W{1,8}(?:backendError|internalError|jobBackendError|jobInternalError)'
    - 'An internal error occurred and the request could not be completed'
    - 'Error encountered during execution\. Retrying may solve the problem'
    - 'The job encountered an (?:internal )?error during execution'
    - 'The service is currently unavailable'
    - 'The service was unable to fulfill your request'
  label: Google service internal error
  explanation: The Google service failed on its own side.
  rerun: may_help
  owner: provider
  remote: true
  next:
    - Retry with backoff, and check Service Health for the region.
    - If only this job keeps failing, send its ID to Google support.
  examples:
    - '500 An internal error occurred and the request could not be completed. reason: internalError'
    - '503 The service is currently unavailable.'

- id: gcp-preempted
  class: service_down
  strength: likely
  match:
    - 'compute\.instances\.(?:preempted|hostError)'
    - 'Instance (?:was preempted|terminated by Compute Engine)'
  label: VM preempted or host failed
  explanation: Compute Engine took back a spot or preemptible VM, or the machine under it failed.
  rerun: may_help
  owner: provider
  values:
    host: '/instances/([\w-]+)'
  next:
    - List the events with gcloud compute operations list --filter="operationType=compute.instances.preempted".
    - Use fewer spot workers, or keep shuffle data on primary workers.
  examples:
    - '"methodName": "compute.instances.preempted", "resourceName": "projects/acme/zones/us-east1-b/instances/etl-sw-x1k2"'

- id: gcp-vpc-blocks-workers
  class: network
  strength: likely
  match:
    - 'Only \d+ out of \d+ minimum required (?:datanodes|node managers)'
    - 'Cannot start master: Timed out waiting for \d+ (?:datanodes|nodemanagers)'
    - 'does not (?:support|have) Private Google Access'
    - 'is not configured for Private Google Access'
    - 'network \S+ doesn.t have rules that open TCP ports'
    - 'Firewall rules associated with your network don.t open TCP ports'
    - 'VM to VM communications are blocked'
  label: VPC blocks worker traffic
  explanation: The workers cannot reach each other or Google's APIs over their VPC.
  rerun: will_fail
  owner: platform
  next:
    - 'Allow traffic within the subnet: all ports for Dataproc, TCP 12345-12346 for Dataflow.'
    - Turn on Private Google Access for the subnet, and check its routes.
  examples:
    - 'Operation timed out: Only 0 out of 2 minimum required datanodes running.'
    - 'Subnetwork ''etl'' does not support Private Google Access which is required for Dataproc clusters when ''internal_ip_only'' is set to ''true''.'

- id: dataproc-init-action
  class: config
  strength: hint
  match:
    - 'Initialization action (?:failed|timed out)'
    - 'Failed to initialize node \S'
    - 'Component \S+ failed to activate'
  label: Dataproc initialisation failed
  explanation: A start-up script or optional component failed on a node.
  rerun: will_fail
  owner: platform
  values:
    path: 'Failed action ''([^'']+)'''
  next:
    - Read dataproc-initialization-script-0_output at the path in the message.
    - Pin the packages that the script installs, and keep your own copy of the script.
  examples:
    - 'Initialization action failed. Failed action ''gs://ops/init/pip-install.sh'', see output in: gs://staging/dataproc-initialization-script-0_output'

- id: dataproc-master-memory
  class: oom
  strength: likely
  match:
    - 'Driver received SIGTERM/SIGKILL signal and exited with'
    - '(?:details|reason)\W{1,8}Not enough free memory'
  label: Dataproc master short of memory
  explanation: The master is short of memory, so a driver was probably killed or held back.
  rerun: may_help
  owner: platform
  next:
    - Search the master's syslog for earlyoom or oom-killer.
    - Lower dataproc:dataproc.scheduler.max-concurrent-jobs, use cluster deploy mode, or enlarge the master.
  examples:
    - 'Driver received SIGTERM/SIGKILL signal and exited with 143 code, which potentially signifies a memory pressure.'

- id: dataproc-job-failed
  role: symptom
  match:
    - 'Google Cloud Dataproc Agent reports (?:job )?failure'
    - 'gcloud\.dataproc\.[\w.-]+\) (?:Batch )?Job (?:\[\S+\] )?(?:failed|is FAILED|entered state)'
    - '\bTask was not acquired'
    - 'No agent (?:on master node\(s\) )?found to be active'
  label: Dataproc job failed
  explanation: Dataproc reports that the job or its agent failed, without the reason.
  next:
    - Read the driver output with gcloud dataproc jobs wait JOB_ID.
    - If there is none, check the master's syslog and google-dataproc-agent log for memory kills or a full disk.
  examples:
    - 'Google Cloud Dataproc Agent reports job failure. If logs are available, they can be found at the driver output URI.'

- id: dataflow-memory
  class: oom
  strength: certain
  match:
    - 'Shutting down JVM after \d+ consecutive periods of measured GC thrashing'
    - 'worker.{0,80}(?:was (?:shut down|killed)|crashed).{0,60}(?:out of memory|lack of memory)'
    - 'An OutOfMemoryException occurred\. Consider specifying higher memory'
  label: Dataflow worker out of memory
  explanation: A worker ran out of memory and was restarted, losing its work.
  rerun: will_fail
  owner: job
  next:
    - Use a highmem --worker_machine_type, or lower --number_of_worker_harness_threads.
    - Look for a large side input, a hot key or a DoFn that reads whole files.
  examples:
    - 'Shutting down JVM after 8 consecutive periods of measured GC thrashing. Memory is used/total/max = 7420/7600/7600 MB'

- id: dataflow-environment
  class: config
  strength: likely
  match:
    - 'Failed to install (?:worker )?packages: '
    - 'Pipeline construction environment and pipeline runtime environment are not compatible'
    - 'The (?:new|replacement) job is not compatible with'
    - 'The Coder or type for step.{0,200}has changed'
    - 'Dataflow.{0,80}SDK version.{0,80}(?:no longer supported|decommissioned)'
    - 'Unable to pull container image'
    - 'template parameters are invalid'
    - 'Missing required (?:option|value for): ?\W?(?:region|project|temp_location)'
    - 'Unable to find registrar for gs'
    - 'No filesystem found for scheme gs'
    - 'Unable to get filesystem from specified path'
  label: Dataflow worker environment broken
  explanation: The workers' packages, image or options are wrong, or an update does not fit the running job.
  rerun: will_fail
  owner: job
  next:
    - Read the worker-startup and kubelet logs.
    - Match the Beam and Python versions at launch and in the image, and build dependencies into the image.
  examples:
    - 'Failed to install packages: failed to install requirements: exit status 1'
    - 'Workflow failed. Causes: The new job is not compatible with 2024-03-01_02_00_00-123. The original job has not been aborted.'

- id: dataflow-pipeline-code
  class: code
  strength: likely
  match:
    - '\bKeyCommitTooLargeException'
    - 'Commit request for stage \S+ and key.{0,120}(?:larger than|more than the limit)'
    - 'The job graph is too large'
    - '\bIllegalMutationException'
    - 'unable to serialize DoFnWithExecutionInformation'
    - 'Unable to return a default Coder for'
    - 'GroupByKey cannot be applied to (?:non-bounded|an unbounded) PCollection'
    - '\bTypeCheckError: '
  label: Beam pipeline design fault
  explanation: The pipeline breaks a Beam rule or puts too much under one key.
  rerun: will_fail
  owner: job
  next:
    - Find the transform named in the message and read its last change.
    - Spread large keys, add windows before grouping, and create clients in setup().
  examples:
    - 'KeyCommitTooLargeException: Commit request for stage P12 and key eu has size 2310000000 which is more than the limit'

- id: dataflow-stalled
  role: symptom
  match:
    - 'worker lost contact with the service'
    - 'The worker has been reported dead'
    - 'job appears to be stuck because no worker activity'
    - 'Processing stuck in step'
    - 'Operation ongoing in (?:step|bundle|transform)'
    - 'Operation ongoing for over [\d.]+ seconds'
    - 'SDK harness \S+ disconnected'
    - 'Timeout in polling result file'
    - 'A hot key.{0,120}was detected in step'
  label: Dataflow worker lost or stuck
  explanation: A worker stopped reporting or a step stopped advancing. Memory kills, start-up failures and slow external calls all look like this.
  next:
    - Search the worker's system and kubelet logs for oom-killer, and read worker-startup or the launcher log.
    - For a stuck step, read the stack trace that follows to see what it waits on.
  examples:
    - 'Root cause: The worker lost contact with the service.'
    - 'Operation ongoing in step WriteOrders for at least 10m00s without outputting or completing in state process'

- id: dataflow-failed
  role: symptom
  match:
    - 'Workflow failed\.(?: Causes:|\s*$)'
    - 'work item (?:was attempted|has failed) \d+ times'
    - 'Startup of the worker pool in (?:zone )?\S+ failed'
    - '\bDataflowRuntimeException'
    - 'Error message from worker: '
    - 'Template launch failed'
  label: Dataflow job failed
  explanation: Dataflow gave up on the job. The reason is in the text that follows or in the worker logs.
  next:
    - Open the worker logs at the time of the first failed attempt.
    - If no worker started, read the job messages for a quota or permission error.
  examples:
    - 'Workflow failed. Causes: S04:Read+Parse failed., The job failed because a work item has failed 4 times.'

- id: gcp-serverless-memory
  class: oom
  strength: certain
  match:
    - 'Memory limit of \d+ ?\w+ exceeded'
    - 'Function invocation was interrupted\. Error: memory limit exceeded'
    - 'container instance was found to be using too much memory'
    - 'Exceeded (?:soft|hard) (?:private )?memory limit of'
    - 'configured memory limit was reached'
  label: Function or container memory exceeded
  explanation: The instance went over its memory limit and was stopped. Files written to its local disk count as memory.
  rerun: will_fail
  owner: job
  values:
    limit: 'limit of (\d+ ?\w+)'
    used: 'with (\d+ ?\w+) used'
  next:
    - Raise --memory on the function or service, or lower --concurrency.
    - Stream large files and delete temporary ones.
  examples:
    - 'Memory limit of 512 MiB exceeded with 538 MiB used. Consider increasing the memory limit'

- id: gcp-serverless-instances
  class: quota
  strength: likely
  match:
    - 'request was aborted because there was no available instance'
  label: No serverless instance free
  explanation: Requests arrived faster than instances could start, or the maximum number was already running.
  rerun: may_help
  owner: platform
  next:
    - Raise --max-instances and set --min-instances.
    - Make the caller retry with backoff.
  examples:
    - 'The request was aborted because there was no available instance.'

- id: gcp-serverless-failed
  role: symptom
  match:
    - 'finished with status: ''?(?:crash|timeout|error|connection error)'
    - 'reached the maximum request timeout'
    - 'Terminating task because it has reached the maximum timeout'
    - 'container failed to start and listen on the port'
    - 'HTTP response was malformed or connection to the instance had an error'
    - 'Default STARTUP TCP probe failed'
  label: Function crashed or timed out
  explanation: The function or container crashed, did not start, or ran past its time limit.
  next:
    - Read the entries just before this one for the same execution or instance.
    - For a timeout, find the slow call before raising --timeout.
  examples:
    - 'Function execution took 60003 ms, finished with status: ''timeout'''

- id: composer-worker-evicted
  role: symptom
  class: oom
  strength: hint
  match:
    - 'worker executing it might have finished abnormally'
    - 'airflow-worker.{0,80}\bEvicted\b'
  label: Composer worker was evicted
  explanation: The worker died before it could save the task's log, most often because it was evicted for memory.
  next:
    - Check the environment's pod evictions and the worker's events for the reason.
    - If it is memory, raise worker memory or lower [celery] worker_concurrency.
  examples:
    - '*** The task might not have been executed or worker executing it might have finished abnormally (e.g. was evicted).'

- id: composer-packages
  class: config
  strength: likely
  match:
    - 'Failed to install (?:pypi|Python) packages'
    - 'Composer.{0,80}PyPI package.{0,40}conflict'
  label: Composer package install failed
  explanation: The environment update failed while building an image with the requested packages.
  rerun: will_fail
  owner: job
  next:
    - Read pip's message in the Cloud Build log that the operation links to.
    - Choose versions that fit the image's preinstalled packages.
  examples:
    - 'UPDATE operation on this environment failed with the following error message: Failed to install PyPI packages.'

- id: cloudsql-unreachable
  class: network
  strength: likely
  match:
    - 'dial tcp [\d.]+:3307: (?:i/o timeout|connect: (?:connection timed out|no route))'
    - 'instance does not have IP of type'
    - 'Cloud SQL connection failed.{0,300}(?:timed out|timeout|deadline exceeded)'
  label: Cloud SQL cannot be reached
  explanation: The proxy or connector has no network path to the instance.
  owner: platform
  remote: true
  values:
    host: 'dial tcp ([\d.]+):'
  next:
    - Allow outgoing TCP 3307, and check the VPC peering or connector.
    - Pass --private-ip if the instance has only a private address.
  examples:
    - 'failed to connect to instance: Dial error: failed to dial: dial tcp 10.20.0.3:3307: i/o timeout'

- id: cloudsql-not-running
  class: service_down
  strength: likely
  match:
    - 'instance or operation is not in an appropriate state to handle the request'
    - 'Invalid request since instance is not running'
  label: Cloud SQL instance not running
  explanation: The instance is stopped, restarting or under maintenance.
  rerun: may_help
  owner: platform
  remote: true
  next:
    - Check gcloud sql operations list --instance INSTANCE.
    - Start it with gcloud sql instances patch INSTANCE --activation-policy=ALWAYS if it was stopped by mistake.
  examples:
    - 'googleapi: Error 409: The instance or operation is not in an appropriate state to handle the request., invalidState'

- id: cloudsql-operation-running
  class: db_lock
  strength: likely
  match:
    - 'Operation failed because another operation was already in progress'
  label: Cloud SQL operation in progress
  explanation: An instance runs one import, export or backup at a time, and another was under way.
  rerun: may_help
  owner: job
  next:
    - Wait for it with gcloud sql operations wait OPERATION.
    - Schedule exports outside the backup window.
  examples:
    - 'HTTPError 409: Operation failed because another operation was already in progress.'

- id: gcp-message-too-large
  class: quota
  strength: plausible
  match:
    - 'Request payload size exceeds the limit'
    - 'The value for (?:request_size|message_count) is too large'
    - '\bMessageTooLargeError'
    - '(?:Received|Sent) message larger than max'
    - 'gRPC message exceeds maximum size'
    - 'FlowControlLimitError'
  label: Message exceeds size limit
  explanation: One request is bigger than Pub/Sub, BigQuery or the gRPC channel accepts.
  rerun: will_fail
  owner: job
  values:
    limit: 'exceeds the limit: (\d+)'
  next:
    - Send smaller batches.
    - Put large payloads in Cloud Storage and send their paths.
  examples:
    - '400 Request payload size exceeds the limit: 10485760 bytes.'

- id: grpc-resource-exhausted
  class: quota
  strength: plausible
  match:
    - '\bRESOURCE_EXHAUSTED: '
    - 'StatusCode\.RESOURCE_EXHAUSTED'
    - 'code = ResourceExhausted'
    - 'exceptions\.ResourceExhausted: '
  unless:
    - 'out of memory|\bOOM\b'
  label: gRPC resource exhausted
  explanation: The server refused the call because a quota or its capacity is used up.
  rerun: may_help
  remote: true
  next:
    - Read the status text for the quota's name.
    - Lower concurrency and retry with backoff.
  examples:
    - 'io.grpc.StatusRuntimeException: RESOURCE_EXHAUSTED: Resource has been exhausted (e.g. check quota).'

- id: grpc-denied
  class: auth
  strength: likely
  match:
    - 'Exception: (?:PERMISSION_DENIED|UNAUTHENTICATED)\b'
    - 'StatusCode\.(?:PERMISSION_DENIED|UNAUTHENTICATED)'
    - 'code = (?:PermissionDenied|Unauthenticated) desc'
    - 'api_core\.exceptions\.(?:PermissionDenied|Unauthenticated|Unauthorized)'
  label: gRPC call not authorised
  explanation: The server did not accept the caller's identity, or the identity lacks a permission.
  rerun: will_fail
  owner: platform
  next:
    - Confirm which account the client uses.
    - Find the refused call in the audit log for the permission that it needed.
  examples:
    - 'rpc error: code = PermissionDenied desc = caller may not read this resource'

- id: grpc-unavailable
  role: symptom
  class: service_down
  strength: hint
  match:
    - 'Exception: UNAVAILABLE\b'
    - 'StatusCode\.UNAVAILABLE'
    - 'code = Unavailable desc'
    - 'failed to connect to all addresses'
  label: gRPC server unavailable
  explanation: 'The client had no working connection: the server is down or the path to it is broken.'
  rerun: may_help
  remote: true
  next:
    - 'Read the inner cause: refused means down, while a timeout or DNS failure means the network.'
    - Pull the server's log for the same minute.
  examples:
    - 'io.grpc.StatusRuntimeException: UNAVAILABLE: io exception'

- id: grpc-deadline
  role: symptom
  match:
    - '\bDEADLINE_EXCEEDED\b'
    - 'code = DeadlineExceeded'
    - 'exceptions\.DeadlineExceeded'
  label: gRPC deadline exceeded
  explanation: The call got no answer in time, which does not say why.
  remote: true
  next:
    - Pull the server's log and latency for the same minute.
    - Check the client for CPU starvation or blocked egress.
  examples:
    - 'google.api_core.exceptions.DeadlineExceeded: 504 Deadline Exceeded'

- id: bigquery-unknown-name
  class: data
  strength: hint
  match:
    - 'Unrecognized name: \w'
    - 'Value (?:of|has) type \S{1,80} (?:which )?cannot be (?:assigned to|inserted into)'
    - 'Query column \d+ has type \S{1,80} which cannot be inserted'
    - 'Array index -?\d+ is out of bounds'
  label: BigQuery query and table disagree
  explanation: A column is absent or has another type than the query expects. Either the table changed or the query is wrong.
  rerun: will_fail
  owner: job
  next:
    - 'Compare the query with the table''s schema, and see which of the two changed last.'
  examples:
    - '400 Unrecognized name: region_id at [3:5]'

- id: pubsub-schema
  class: data
  strength: certain
  match:
    - 'Message failed schema validation'
    - 'INVALID_(?:JSON|BINARY)_(?:AVRO|PROTO)_MESSAGE'
  label: Message does not fit topic schema
  explanation: Pub/Sub rejected a message that does not match the topic's schema.
  rerun: will_fail
  owner: supplier
  next:
    - 'Test the message with gcloud pubsub schemas validate-message.'
  examples:
    - '400 Invalid data in message: Message failed schema validation.'

- id: gcp-already-exists
  class: code
  strength: hint
  match:
    - '\b409 (?:POST \S{1,300} )?Already Exists: (?:Table|Dataset|Job|Cluster)'
  unless:
    - '\b(?:INFO|DEBUG)\b'
  label: Target already exists
  explanation: The job creates something that an earlier or parallel run has already made.
  rerun: will_fail
  owner: job
  next:
    - 'Check for a retry or a second run, and make the step safe to repeat.'
  examples:
    - 'google.api_core.exceptions.Conflict: 409 Already Exists: Table shop:sales.orders'

- id: gcs-object-protected
  class: auth
  strength: hint
  match:
    - 'is under active (?:Temporary|Event-Based) hold'
    - 'is subject to bucket.{1,3}s retention policy'
    - '\bretentionPolicyNotMet\b'
  label: Object is under a hold
  explanation: A hold or a retention policy forbids replacing or deleting the object.
  rerun: will_fail
  owner: platform
  next:
    - 'Write to a new name, or ask the bucket''s owner about the hold.'
  examples:
    - '403 Object ''a/b'' is under active Temporary hold and cannot be deleted'

- id: gcs-checksum
  class: data
  strength: hint
  match:
    - 'Checksum mismatch while downloading'
    - '\.DataCorruption: \S'
  label: Object failed its checksum
  explanation: The bytes received are not those expected. The object changed meanwhile, or the transfer was cut short.
  rerun: may_help
  owner: job
  next:
    - 'Rerun, and check whether another job rewrites the object.'
  examples:
    - 'Checksum mismatch while downloading: https://storage.googleapis.com/shop/a.csv'

- id: gcp-routine
  role: harmless
  match:
    - 'All log messages before absl::InitializeLog\(\) is called are written to STDERR\s*\Z'
    - '\A[^\n]{0,200}Detected potential high latency for operation[^\n]{0,600}\s*\Z'
    - '\A[^\n]{0,200}Dataset \S+ does not exist so we will create it as temporary'
    - '\A[^\n]{0,200}Ignoring exception of type GoogleJsonResponseException; verified object already exists'
    - '\A[^\n]{0,200}file_cache is (?:only supported with|unavailable when using) oauth2client'
    - '\A[^\n]{0,200}Refreshing due to a 401 \(attempt 1/2\)\s*\Z'
  label: Routine Google client message
  examples:
    - 'WARNING: All log messages before absl::InitializeLog() is called are written to STDERR'
    - 'INFO GoogleCloudStorageImpl: Ignoring exception of type GoogleJsonResponseException; verified object already exists with desired state.'
    - 'INFO:oauth2client.transport:Refreshing due to a 401 (attempt 1/2)'
