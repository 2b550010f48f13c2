- id: databricks-cloud-quota
  class: quota
  strength: certain
  match:
    - '_QUOTA_EXCEEDED_EXCEPTION'
    - 'GCP_QUOTA_EXCEEDED'
    - '_RESOURCE_QUOTA_EXCEEDED'
    - 'AWS_MAX_SPOT_INSTANCE_COUNT_EXCEEDED'
    - '_INSUFFICIENT_FREE_ADDRESSES_IN_SUBNET'
    - 'GCP_IP_SPACE_EXHAUSTED'
    - '\bIP_EXHAUSTION_FAILURE'
    - 'SUBNET_EXHAUSTED_FAILURE'
  label: Cloud quota blocks the cluster
  explanation: The cloud account has no cores, disks or subnet addresses left for the nodes that the cluster asked for.
  rerun: will_fail
  owner: platform
  next:
    - Read termination_reason.parameters (databricks clusters get CLUSTER_ID) for the quota that ran out.
    - Stop idle clusters and pools, or lower max_workers.
    - Request more quota for that VM family and region, or move to a larger subnet.
  examples:
    - 'Cluster 0412-101500-ab12cd34 was terminated. Reason: AZURE_QUOTA_EXCEEDED_EXCEPTION (CLIENT_ERROR)'
    - '"code": "AWS_INSUFFICIENT_FREE_ADDRESSES_IN_SUBNET_FAILURE", "type": "CLIENT_ERROR"'

- id: databricks-cloud-capacity
  class: quota
  strength: likely
  match:
    - 'CLOUD_PROVIDER_RESOURCE_STOCKOUT'
    - '_INSUFFICIENT_INSTANCE_CAPACITY_FAILURE'
    - 'GCP_INSUFFICIENT_CAPACITY'
    - 'INSTANCE_POOL_MAX_CAPACITY'
    - '\bALLOCATION_TIMEOUT_NO_'
    - 'instance pool.{0,80}(?:reached|exceed\w*|is at) (?:its |the )?max(?:imum)? capacity'
  label: No nodes available for cluster
  explanation: The zone or the instance pool had no free machines of the requested type.
  rerun: may_help
  owner: provider
  next:
    - Choose another node type or zone (zone_id auto on AWS), or raise the pool's max_capacity.
    - Add a retry with a delay to the job.
  examples:
    - 'Cluster terminated. Reason: CLOUD_PROVIDER_RESOURCE_STOCKOUT (CLOUD_FAILURE)'
    - 'Unexpected failure while waiting for the cluster: INSTANCE_POOL_MAX_CAPACITY_FAILURE(CLIENT_ERROR)'

- id: databricks-workspace-limit
  class: quota
  strength: certain
  match:
    - 'REQUEST_LIMIT_EXCEEDED'
    - 'WORKSPACE_RUN_LIMIT_EXCEEDED'
    - 'MAX_JOB_QUEUE_SIZE_EXCEEDED'
    - 'BUDGET_POLICY_LIMIT_EXCEEDED'
    - 'AZURE_RESOURCE_(?:MANAGER|PROVIDER)_THROTTLING'
    - '\bREQUEST_REJECTED\b'
    - 'There were already \d+ jobs created in past \d+ seconds'
    - 'There are already \d+ active runs'
    - 'QUOTA_EXCEEDED\.UC_RESOURCE'
    - 'MAX_SPARK_CONTEXTS_EXCEEDED'
    - 'Too many execution contexts are open'
    - 'size of the notebook (?:output )?exceeds'
    - 'Results too large\b'
  label: Databricks rate or run limit
  explanation: The workspace reached a limit on API calls, cluster launches, runs, execution contexts or catalog objects.
  rerun: may_help
  owner: platform
  values:
    limit: 'limit(?: set to|:) (\d+)'
  next:
    - Spread out job start times and add backoff to API clients.
    - Give each job its own job cluster, and detach idle notebooks from shared ones.
  examples:
    - '{"error_code":"REQUEST_LIMIT_EXCEEDED","message":"Your request was rejected due to API rate limit."}'
    - 'Too many execution contexts are open right now.(Limit set to 150)'

- id: databricks-run-overlap
  class: quota
  strength: likely
  match:
    - 'MAX_CONCURRENT_RUNS_EXCEEDED'
    - 'MAXIMUM_CONCURRENT_RUNS_REACHED'
    - 'Skipping this run because the limit of \d+ maximum concurrent runs'
  label: Previous run still active
  explanation: The run was skipped because earlier runs of the job still fill its concurrency limit.
  rerun: may_help
  owner: job
  next:
    - Find out why the active run is slow or stuck.
    - Turn on queueing for the job, or raise max_concurrent_runs if runs can overlap safely.
  examples:
    - 'Skipping this run because the limit of 1 maximum concurrent runs has been reached.'

- id: databricks-node-reclaimed
  class: service_down
  strength: likely
  match:
    - 'SPOT_INSTANCE_TERMINATION'
    - 'CLOUD_PROVIDER_SHUTDOWN'
    - '\bDRIVER_EVICTION\b'
    - 'spot instance (?:preemption|kill)'
    - 'worker decommissioned:? .{0,60}(?:spot|preempt)'
  label: Cloud reclaimed a cluster node
  explanation: The cloud provider took back or shut down a node, usually a spot instance.
  rerun: may_help
  owner: provider
  next:
    - Keep the driver on demand (first_on_demand of 1 or more) and use spot with fallback.
    - Rerun, and set max_retries on the task.
  examples:
    - 'Cluster terminated. Reason: SPOT_INSTANCE_TERMINATION (CLOUD_FAILURE)'
    - 'ExecutorLostFailure (executor 4 exited unrelated to the running tasks) Reason: Executor decommission: spot instance preemption'

- id: databricks-control-plane-unreachable
  class: network
  strength: likely
  match:
    - 'NPIP_TUNNEL_(?:SETUP|TOKEN)_FAILURE'
    - '\bBOOTSTRAP_TIMEOUT'
    - 'NETWORK_CONFIGURATION_FAILURE'
    - 'NETWORK_CHECK_\w{0,40}FAILURE'
    - 'CONTROL_PLANE_(?:REQUEST|CONNECTION)_FAILURE'
    - '\bDNS_RESOLUTION_ERROR'
    - '\bSTORAGE_DOWNLOAD_FAILURE'
    - 'SECURITY_DAEMON_REGISTRATION_EXCEPTION'
    - 'Timed out.{0,60}waiting for ngrok'
    - 'Ngrok setup timeout'
    - 'Reason: ?(?:Bootstrap Timeout|Network Configuration Failure|Control Plane Request Failure|NPIP tunnel setup failure)'
    - 'Source IP address: \S{1,50} is blocked by Databricks IP ACL'
    - 'Unauthorized network access to workspace'
  label: Nodes cannot reach control plane
  explanation: New nodes could not reach the Databricks control plane, relay or artifact storage while starting.
  rerun: will_fail
  owner: platform
  next:
    - Check recent changes to the subnets' routes, NAT, firewall, security groups and DNS.
    - From a VM in the same subnet, test port 443 to the workspace URL and the regional relay.
  examples:
    - 'Cluster terminated. Reason: NPIP_TUNNEL_SETUP_FAILURE (SERVICE_FAULT)'
    - '"code": "BOOTSTRAP_TIMEOUT", "parameters": {"databricks_error_message": "Instance bootstrap failed"}'

- id: databricks-init-script
  class: config
  strength: hint
  match:
    - 'INIT_SCRIPT_FAILURE'
    - '(?:Cluster scoped|Global) init script.{0,200}failed'
    - '(?:Reason|terminated)[:.] ?Init script failure'
    - 'Cluster \S{1,60} was terminated.{0,60}INIT_SCRIPT_FAILURE'
  unless:
    - 'Could not resolve|Connection timed out|Network is unreachable|No space left|Could not get lock|Access ?Denied'
  label: Cluster init script failed
  explanation: An init script was missing or exited with an error, so the cluster was stopped.
  rerun: will_fail
  owner: platform
  values:
    path: 'init script (\S+) failed'
  next:
    - Read the script's stderr under CLUSTER_LOG_PATH/CLUSTER_ID/init_scripts/.
    - Check that the script is still at its path and that the packages it fetches still exist.
  examples:
    - 'INIT_SCRIPT_FAILURE(CLIENT_ERROR): Cluster scoped init script /Volumes/ops/init/odbc.sh failed: Script exit status is non-zero'

- id: databricks-library-install
  class: config
  strength: likely
  match:
    - 'LIBRARY_INSTALLATION_ERROR'
    - 'Library installation (?:failed|attempted on the driver node.{0,80}failed)'
    - '\bLibraryInstallationFailedException'
    - 'DRIVER_LIBRARY_INSTALLATION_FAILURE'
    - 'Library resolution failed'
    - 'ERROR_(?:NO_MATCHING_DISTRIBUTION|MAVEN_LIBRARY_RESOLUTION|WHEEL_BUILD|CONFLICTING_DEPENDENCIES|DUPLICATE_INSTALLATION|INVALID_REQUIREMENT)\b'
    - 'Failure starting repl'
    - 'ERROR_(?:UNSUPPORTED_PYTHON_VERSION|WHEEL_INSTALL|INVALID_(?:FILE|WHEEL)|CORE_PACKAGE_VERSION_CHANGE|DEPENDENCY_NOT_FOUND)\b'
    - 'Library installation could not be completed'
    - 'Failed to (?:attach|install) library \S'
  unless:
    - 'NewConnectionError|ConnectTimeoutError|Network is unreachable|UnknownHostException|401 Error|AccessDenied|403 Forbidden|No space left'
  label: Cluster library failed to install
  explanation: A library could not be installed, or one that was installed broke the Python environment.
  rerun: will_fail
  owner: job
  values:
    library: '(?:package|coordinates|whl|jar): \\?"([^"\\]+)'
  next:
    - Read pip's or Maven's own message with databricks libraries cluster-status CLUSTER_ID.
    - Pin versions that suit the runtime's Python and Scala, and check the cluster's access to the index.
  examples:
    - 'Run result unavailable: job failed with error message Library installation failed for library due to user error for pypi { package: "geotools==9.1" }'
    - 'Failure starting repl. Try detaching and re-attaching the notebook.'

- id: databricks-invalid-job-setup
  class: config
  strength: likely
  match:
    - 'INVALID_CLUSTER_REQUEST'
    - 'INVALID_RUN_CONFIGURATION'
    - 'INVALID_SPARK_IMAGE'
    - 'DOCKER_IMAGE_PULL_FAILURE'
    - 'AWS_UNSUPPORTED_FAILURE'
    - 'INSTANCE_POOL_NOT_FOUND'
    - 'Cluster validation error'
    - 'Invalid spark version'
    - 'Node type \S+ is not supported'
    - 'Cluster ''?\d{4}-\d{6}-\w+''? does not exist'
    - 'Notebook not found: '
    - 'Unable to access the notebook'
    - '\bInputWidgetNotDefined'
    - 'Secret does not exist with scope'
    - 'Directory already mounted'
    - 'REPOSITORY_CHECKOUT_FAILED'
    - 'Failed to checkout Git repository'
    - 'INVALID_PARAMETER_VALUE\W{1,20}(?:message\W{1,6})?(?:Validation failed for|Missing required field|Cluster validation|The cluster policy|Invalid )'
    - 'Reason: ?(?:INVALID_ARGUMENT|INVALID_INSTANCE_PLACEMENT_PROTOCOL|AZURE_INVALID_DEPLOYMENT_TEMPLATE|AZURE_VNET_CONFIGURATION_FAILURE|SECRET_RESOLUTION_ERROR|DOCKER_INVALID_OS_EXCEPTION|UNSUPPORTED_INSTANCE_TYPE)'
    - 'Cannot read the python file \S'
    - 'Python wheel with name \S{1,100} could not be found'
    - 'cluster does not support jobs workload'
  label: Job or cluster definition invalid
  explanation: The job names a cluster, runtime, notebook, branch, parameter or secret that is missing or not allowed.
  rerun: will_fail
  owner: job
  values:
    resource: '(?:Notebook not found: |with scope: )(\S+)'
  next:
    - Compare the definition (databricks jobs get JOB_ID) with that of the last good run.
    - Restore what was moved or deleted, and check that the run-as identity can see it.
  examples:
    - 'INVALID_PARAMETER_VALUE: Cluster 0412-101500-ab12cd34 does not exist'
    - 'java.lang.IllegalArgumentException: Secret does not exist with scope: warehouse and key: password'
    - 'com.databricks.NotebookExecutionException: Notebook not found: /Repos/etl/load_orders'

- id: databricks-access-mode
  class: config
  strength: certain
  match:
    - 'UC_COMMAND_NOT_SUPPORTED'
    - '\bUC_NOT_ENABLED'
    - 'Unity Catalog is not enabled on this cluster'
    - 'Py4JSecurityException.{0,300}not (?:whitelisted|allowlisted)'
    - 'JVM_ATTRIBUTE_NOT_SUPPORTED'
    - 'NOT_SUPPORTED_WITH_SERVERLESS'
    - '\bCONFIG_NOT_AVAILABLE\b'
    - 'Public DBFS root is disabled'
    - 'not in the artifact allowlist'
  label: Unsupported on this compute type
  explanation: The code uses something that this cluster's access mode, or serverless compute, does not allow.
  rerun: will_fail
  owner: job
  next:
    - 'Run it on dedicated (single user) compute with Unity Catalog: data_security_mode SINGLE_USER.'
    - Or replace the RDD, JVM or DBFS call with DataFrame APIs and volumes.
  examples:
    - 'AnalysisException: [UC_COMMAND_NOT_SUPPORTED.WITH_RECOMMENDATION] The command(s): input_file_name are not supported in Unity Catalog.'
    - 'py4j.security.Py4JSecurityException: Method public org.apache.spark.rdd.RDD org.apache.spark.api.java.JavaRDD.rdd() is not whitelisted on class'

- id: databricks-privilege
  class: auth
  strength: certain
  match:
    - '\bINSUFFICIENT_PERMISSIONS\]'
    - 'User does not have (?:permission )?(?:USE[ _]\w+|USAGE|SELECT|MODIFY|EXECUTE|BROWSE|MANAGE|READ[ _]\w+|WRITE[ _]\w+|CREATE(?:[ _]\w+){0,3}) (?:privilege )?on '
    - 'PERMISSION_DENIED: User.{0,120}(?:does not have|is not an owner|not authorized)'
    - 'com\.databricks\.[\w.]{0,60}UnauthorizedAccessException'
    - 'does not have (?:Attach|Restart|Manage|View|Manage Run)(?: or [\w ]{1,30})? permissions? on'
    - 'Catalog ''?\S+ is not accessible in current workspace'
    - '\bUNAUTHORIZED_ERROR\b'
    - 'UC_CLOUD_STORAGE_ACCESS_FAILURE'
    - '_AUTHORIZATION_FAILURE\b'
    - 'AWS_INACCESSIBLE_KMS_KEY_FAILURE'
  label: Databricks privilege missing
  explanation: The run-as identity, or the cloud role behind the workspace, lacks a privilege on the object.
  rerun: will_fail
  owner: platform
  values:
    permission: 'does not have (?:permission )?([A-Z_ ]{3,30}?) on'
    resource: 'on (?:Table|Schema|Catalog|Volume|External Location) [`'']([^`'']+)'
  next:
    - Run SHOW GRANTS ON the object; a table also needs USE CATALOG and USE SCHEMA on its parents.
    - Check whether the job's run-as identity or the storage credential changed.
  examples:
    - '[INSUFFICIENT_PERMISSIONS] Insufficient privileges: User does not have SELECT on Table ''main.sales.orders''. SQLSTATE: 42501'
    - 'PERMISSION_DENIED: User does not have USE SCHEMA on Schema ''main.sales''.'

- id: databricks-token
  class: auth
  strength: certain
  match:
    - 'Invalid access (?:token|to Org)\b'
    - 'Credential was not sent or was of an unsupported type'
    - 'default auth: cannot configure default credentials'
    - 'Invalid Git provider (?:credentials|Personal Access Token)'
    - 'Could not find ADLS Gen2 Token'
  label: Databricks token rejected
  explanation: The access token is missing, expired or made for another workspace.
  rerun: will_fail
  owner: job
  next:
    - Check its expiry with databricks tokens list, and replace it in the caller's secret store.
    - Move scheduled callers to a service principal with OAuth.
  examples:
    - 'Error 403 Invalid access token.'
    - 'ValueError: default auth: cannot configure default credentials'

- id: databricks-memory
  class: oom
  strength: likely
  match:
    - 'DRIVER_OUT_OF_MEMORY'
    - 'Driver is up but is not responsive, likely due to GC'
    - 'Photon ran out of memory'
    - 'Photon failed to reserve'
    - 'Python process exited with exit code 137'
    - 'driver.{0,60}(?:restarted|terminated|crashed).{0,40}due to (?:an )?out.of.memory'
    - 'Execution ran out of memory'
    - 'UDF_PYSPARK_(?:USER_CODE_)?ERROR\.(?:OOM|MEMORY_LIMIT)'
  label: Databricks compute out of memory
  explanation: The driver, a Python process or Photon ran out of memory, or spent its time collecting garbage.
  rerun: will_fail
  owner: job
  next:
    - Look for collect, toPandas, a large broadcast or many jobs sharing one driver.
    - Choose a node type with more memory (driver_node_type_id for the driver).
  warning: A restart frees the memory only until the same step runs again.
  examples:
    - 'DRIVER_NOT_RESPONDING Driver is up but is not responsive, likely due to GC.'
    - 'SparkOutOfMemoryError: Photon ran out of memory while executing this query.'

- id: databricks-disk
  class: disk
  strength: likely
  match:
    - 'DRIVER_OUT_OF_DISK'
    - 'FAILED_TO_EXPAND_DISK'
  label: Cluster disk full
  explanation: A node ran short of local disk and could not get more.
  rerun: will_fail
  owner: platform
  next:
    - Turn on enable_elastic_disk, or choose nodes with larger local disks.
    - Look for large spills or files written to the driver's local paths.
  examples:
    - '"type": "FAILED_TO_EXPAND_DISK", "details": {"instance_id": "i-0a1b2c3d"}'

- id: databricks-driver-lost
  role: symptom
  class: oom
  strength: hint
  match:
    - 'spark driver has stopped unexpectedly and is restarting'
    - 'DRIVER_(?:UNREACHABLE|UNRESPONSIVE|NOT_RESPONDING|UNAVAILABLE)'
    - 'Could not reach driver of cluster'
    - 'Driver is temporarily unavailable'
    - 'Python kernel is unresponsive'
    - '\bDriverStoppedException'
    - 'driver of the cluster.{0,60}was restarted during the run'
  label: Driver stopped responding
  explanation: The driver or its Python kernel died or hung. Memory is the usual reason, but this line does not prove it.
  next:
    - Read the driver's stdout for Full GC lines, and the ends of its stderr and log4j files.
    - Check the driver's memory chart and the cluster's event log for the minutes before.
  examples:
    - 'The spark driver has stopped unexpectedly and is restarting. Your notebook will be automatically reattached.'
    - 'Fatal error: The Python kernel is unresponsive.'

- id: databricks-metastore-down
  class: service_down
  strength: hint
  match:
    - '\bMETASTORE_DOWN\b'
    - 'METASTORE_COMPONENT_UNHEALTHY'
    - '\bDBFS_DOWN\b'
    - 'DBFS_COMPONENT_UNHEALTHY'
    - 'Driver is up but (?:the metastore|DBFS) is down'
  label: Metastore or DBFS unreachable
  explanation: The driver's health check could not reach the Hive metastore or the root storage. Jobs that do not use them carry on.
  rerun: may_help
  owner: platform
  remote: true
  next:
    - Read the connection error at that time in the driver's log4j file.
    - Test port 3306 to the metastore from the cluster with %sh nc -zv HOST 3306.
  examples:
    - 'METASTORE_DOWN Metastore is down.'

- id: databricks-compute-unavailable
  class: service_down
  strength: plausible
  match:
    - '\bClusterNotReadyException'
    - 'cluster is in (?:Terminated|Terminating|Error) state'
    - 'Cluster \S+ is in unexpected state Terminat'
    - '\bTEMPORARILY_UNAVAILABLE: '
    - 'error_code\W{1,6}TEMPORARILY_UNAVAILABLE'
  label: Databricks compute not running
  explanation: The cluster or the workspace service was stopped or unavailable when the call came.
  rerun: may_help
  owner: platform
  remote: true
  next:
    - Read the cluster's event log for who or what stopped it.
    - Check the Databricks status page, then start the cluster and rerun.
  examples:
    - 'The cluster is in Terminated state, not available to receive jobs.'

- id: databricks-autoloader-schema
  class: data
  strength: certain
  match:
    - 'UNKNOWN_FIELD_EXCEPTION'
    - '\bUnknownFieldException'
    - 'Encountered unknown fields? during parsing'
  label: Auto Loader met new columns
  explanation: An input file has columns that the stream's schema lacks. In addNewColumns mode the stream records them and stops once.
  rerun: may_help
  owner: supplier
  values:
    column: 'during parsing: \[?([^\]\n]{1,120})'
  next:
    - Restart the stream, and give the job retries so that it restarts by itself.
    - To keep running, set cloudFiles.schemaEvolutionMode to rescue.
  warning: Deleting the checkpoint makes the stream load every file again.
  examples:
    - '[UNKNOWN_FIELD_EXCEPTION.NEW_FIELDS_IN_FILE] Encountered unknown fields during parsing: [coupon_code], which can be fixed by an automatic retry: true'

- id: databricks-input-rejected
  class: data
  match:
    - 'CF_EMPTY_DIR_FOR_SCHEMA_INFERENCE'
    - 'Cannot infer schema when the input path.{0,200}is empty'
    - 'CLOUD_FILE_SOURCE_FILE_NOT_FOUND'
    - 'COPY_INTO_SOURCE_SCHEMA_INFERENCE_FAILED'
    - 'COPY_INTO_SCHEMA_MISMATCH'
    - '\bEXPECTATION_VIOLATION'
    - '\bExpectationViolationException'
    - 'failed to meet the expectation'
    - 'CF_FAILED_TO_INFER_SCHEMA'
    - 'COPY_INTO_DUPLICATED_FILES_COPY_NOT_ALLOWED'
  label: Pipeline input missing or invalid
  explanation: The input is absent, has the wrong shape, or holds a row that breaks a pipeline expectation.
  rerun: will_fail
  owner: supplier
  next:
    - List the source path, and read the pipeline's event log for the file or row at fault.
    - Have the supplier resend it, or quarantine such rows with expect_or_drop.
  examples:
    - '[CF_EMPTY_DIR_FOR_SCHEMA_INFERENCE] Cannot infer schema when the input path `s3://landing/orders` is empty.'
    - 'Flow ''orders_clean'' failed to meet the expectation. Violated expectations: ''valid_id''.'

- id: databricks-stream-setup
  class: config
  strength: likely
  match:
    - 'CF_BUCKET_MISMATCH'
    - 'CF_SOURCE_DIRECTORY_CHANGE_UNSUPPORTED'
    - 'CF_UNKNOWN_OPTION_KEYS_ERROR'
    - 'CF_METADATA_FILE_CONCURRENTLY_USED'
    - 'Found mismatched event: key'
    - '\bLOCATION_OVERLAP\b'
    - 'NO_PARENT_EXTERNAL_LOCATION_FOR_PATH'
    - 'overlaps with (?:other external tables|managed storage)'
    - 'is already managed by pipeline'
    - 'STREAMING_STATEFUL_OPERATOR_NOT_MATCH_IN_STATE_METADATA'
    - 'STATE_STORE_(?:KEY|VALUE)_SCHEMA_NOT_COMPATIBLE'
  label: Stream or location set up wrongly
  explanation: A path, option or table in the job clashes with its checkpoint or with another Unity Catalog object.
  rerun: will_fail
  owner: job
  next:
    - Compare the source path and options with those of the last good run.
    - Give each stream its own checkpoint, and each table its own path under an external location.
  examples:
    - '[RequestId=7c1d ErrorClass=INVALID_PARAMETER_VALUE.LOCATION_OVERLAP] Input path url ''s3://lake/sales'' overlaps with managed storage'

- id: databricks-run-failed
  role: symptom
  match:
    - 'Workload failed, see run output for details'
    - 'RUN_EXECUTION_ERROR'
    - 'com\.databricks\.(?:WorkflowException|NotebookExecutionException)'
    - 'Databricks execution failed with error state'
    - 'Unexpected failure while waiting for the cluster'
    - 'Cluster \S+ was terminated during the run'
    - 'CLOUD_PROVIDER_LAUNCH_FAILURE'
    - '(?:UNEXPECTED_LAUNCH|CONTAINER_LAUNCH|SPARK_STARTUP|SELF_BOOTSTRAP)_FAILURE'
    - '\bINSTANCE_UNREACHABLE\b'
    - '\bCOMMUNICATION_LOST\b'
    - 'Update \w+ (?:is|has) FAILED'
  label: Databricks run failed
  explanation: A run or its cluster failed, and the reason is recorded elsewhere.
  next:
    - Get the failed task's output with databricks jobs get-run-output TASK_RUN_ID.
    - For a cluster failure, read termination_reason.parameters and databricks clusters events CLUSTER_ID.
  examples:
    - 'Task load_orders failed with message: Workload failed, see run output for details.'
    - 'Cluster terminated. Reason: CLOUD_PROVIDER_LAUNCH_FAILURE (CLOUD_FAILURE)'

- id: databricks-routine
  role: harmless
  match:
    - '\A[^\n]{0,200}terminated[^\n]{0,40}Reason: ?(?:INACTIVITY|JOB_FINISHED)\b[^\n]{0,80}\s*\Z'
    - '\A[^\n]{0,80}ANTLR (?:Tool|Runtime) version \S+ used for[^\n]{0,600}\s*\Z'
    - '\A[^\n]{0,80}StatusLogger (?:No log4j2 configuration file found|Unrecognized (?:format|conversion) specifier|Reconfiguration failed)[^\n]{0,400}\s*\Z'
  label: Routine Databricks message
  examples:
    - 'Cluster terminated. Reason: JOB_FINISHED (SUCCESS)'
    - 'ANTLR Tool version 4.8 used for code generation does not match the current runtime version 4.9.3'
