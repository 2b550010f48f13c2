- id: azure-storage-role
  class: auth
  strength: certain
  match:
    - 'AuthorizationPermissionMismatch'
    - 'not authorized to perform this operation using this permission'
    - 'Forbidden\. ACL verification failed'
    - '\bInsufficientAccountPermissions'
    - 'KeyBasedAuthenticationNotPermitted'
  label: Storage role or ACL missing
  explanation: The identity signed in, but has no data role or ACL for this path. Owner and Contributor do not grant access to data.
  rerun: will_fail
  owner: platform
  values:
    resource: 'https://([\w.-]+\.core\.windows\.net/[^\s?,"]*)'
  next:
    - Assign Storage Blob Data Reader or Contributor to the job's identity, and allow some minutes for it to apply.
    - With ACLs, check execute on every parent folder.
  examples:
    - 'Operation failed: "This request is not authorized to perform this operation using this permission.", 403, GET, https://acmelake.dfs.core.windows.net/raw?resource=filesystem, AuthorizationPermissionMismatch'

- id: azure-storage-firewall
  class: network
  strength: plausible
  match:
    - '\bAuthorizationFailure\b'
    - 'This request is not authorized to perform this operation\.'
    - 'AuthorizationSourceIPMismatch'
  unless:
    - 'AuthorizationPermissionMismatch'
  label: Storage firewall refused the caller
  explanation: This form of 403 usually comes from the account's network rules. A HEAD request can give the same words for a missing role.
  rerun: will_fail
  owner: platform
  values:
    resource: 'https://([\w.-]+\.core\.windows\.net)'
  next:
    - Check az storage account show --query networkRuleSet for the caller's subnet or address.
    - With private endpoints, check that both the dfs and blob names resolve to private addresses.
  examples:
    - 'Operation failed: "This request is not authorized to perform this operation.", 403, GET, https://acmelake.dfs.core.windows.net/raw, AuthorizationFailure'

- id: azure-firewall
  class: network
  strength: certain
  match:
    - 'Client with IP address ''[^'']+'' is not allowed to access the server'
    - '\bForbiddenBy(?:Firewall|Connection)'
    - 'Client address is not authorized and caller is not a trusted service'
    - 'Public network access is disabled and request is not from'
    - 'Deny Public Network Access is set to Yes'
    - 'blocked by your Cosmos DB account firewall settings'
    - 'Ip has been prevented to connect to the endpoint'
    - '\bClientIpAddressNotAuthorized'
    - '\bPublicNetworkAccessDenied'
  label: Azure firewall blocked the client
  explanation: The service's network rules do not admit the address that the client came from.
  rerun: will_fail
  owner: platform
  values:
    client: '(?:IP address ''|Client address: |from IP )([\d.]+\d)'
  next:
    - Add the client's subnet or address to the resource's firewall, or use a private endpoint.
    - If a private endpoint exists, check that it is approved and that DNS resolves to it.
  warning: Addresses of shared Azure runtimes change, so allowing a single one does not last.
  examples:
    - 'Cannot open server ''acme-sql'' requested by the login. Client with IP address ''203.0.113.7'' is not allowed to access the server.'
    - '(Forbidden) Client address is not authorized and caller is not a trusted service. Inner error: ForbiddenByFirewall'

- id: azure-key-or-sas
  class: auth
  strength: certain
  match:
    - 'Server failed to authenticate the request'
    - 'Signature not valid in the specified time frame'
    - 'Signed expiry time.{0,80}(?:must|has to) be after signed start time'
    - 'MAC signature found in the HTTP request.{0,120}is not the same'
    - '\b(?:Invalid|No)AuthenticationInformation\b'
    - '\bInvalidAuthenticationInfo\b'
    - 'input authorization token can.t serve the request'
    - 'InvalidSignature: The token has an invalid signature'
    - 'Put token failed\. status-code: 401'
    - '\bSasTokenExpired\b'
  label: Account key or SAS rejected
  explanation: The shared key was rotated, or the SAS token has expired or is malformed.
  rerun: will_fail
  owner: platform
  next:
    - Check the token's se= expiry, and whether the account's keys were regenerated.
    - Update the stored secret, or move the job to a managed identity.
  examples:
    - 'Status: 403 (Server failed to authenticate the request.) AuthenticationErrorDetail: Signature not valid in the specified time frame'

- id: azure-storage-no-credential
  class: config
  strength: plausible
  match:
    - 'Invalid configuration value detected for fs\.azure\.account\.key'
    - 'Configuration property \S+\.core\.windows\.net not found'
    - 'Unable to access container \S+ in account \S+ using anonymous credentials'
    - 'No credentials found for account \S+ in the configuration'
    - '\bEndpointUnsupportedAccountFeatures'
    - 'This endpoint does not support BlobStorageEvents or SoftDelete'
    - '\bFeatureNotYetSupportedForHierarchicalNamespaceAccounts'
  label: No storage credential configured
  explanation: The session has no usable settings for this storage account, or uses the wrong kind of endpoint for it.
  rerun: will_fail
  owner: job
  next:
    - Check the fs.azure.account.auth.type settings for this exact account name, or the external location that should cover the path.
    - For RDD and Hadoop APIs, set them on the cluster with the spark.hadoop. prefix.
  examples:
    - 'Failure to initialize configuration for storage account acmelake.dfs.core.windows.net: Invalid configuration value detected for fs.azure.account.key'

- id: azure-storage-throttled
  class: quota
  strength: certain
  match:
    - '\bServerBusy\b'
    - '(?:Ingress|Egress|Operations per second) is over the account limit'
    - '503\b.{0,20}The server is busy'
  label: Storage account throttled
  explanation: The account or one partition is over its request or bandwidth limit. The 503 is throttling, not an outage.
  rerun: may_help
  owner: platform
  next:
    - Split the Transactions metric by response type and API to find the load.
    - Lower parallelism, write larger files, or spread the load over accounts.
  examples:
    - 'Operation failed: "Egress is over the account limit.", 503, GET, https://acmelake.dfs.core.windows.net/raw/orders, ServerBusy'

- id: azure-path-missing
  class: data
  strength: plausible
  match:
    - '\b(?:Blob|Path|SourcePath)NotFound\b'
    - 'The specified (?:blob|path) does not exist'
    - '\bBlobArchived\b'
    - 'operation is not permitted on an archived blob'
  label: Blob or path not found
  explanation: The file was not delivered, or was moved or archived before the job read it.
  rerun: will_fail
  owner: supplier
  values:
    path: 'https://([\w.-]+\.core\.windows\.net/[^\s?,"]+)'
  next:
    - List the folder with az storage fs file list; names are case sensitive.
    - Check that the producer finished, and look at soft-deleted blobs and lifecycle rules.
  examples:
    - 'Operation failed: "The specified path does not exist.", 404, HEAD, https://acmelake.dfs.core.windows.net/raw/orders/2024-03-01, PathNotFound'

- id: azure-resource-missing
  class: config
  strength: likely
  match:
    - '\b(?:Container|Filesystem|Share|Secret|ResourceGroup|Subscription)NotFound\b'
    - 'The specified (?:container|filesystem|share) does not exist'
    - 'A secret with \(name/id\) \S+ was not found in this key vault'
    - 'MessagingEntityNotFound'
    - 'The messaging entity \S+ could not be found'
    - 'The Resource ''[^'']+'' under resource group ''[^'']+'' was not found'
    - 'Owner resource does not exist'
  label: Named Azure resource not found
  explanation: A container, secret, hub or other resource in the settings does not exist.
  rerun: will_fail
  owner: job
  values:
    resource: '(?:\(name/id\) |entity '')([^\s'']+)'
  next:
    - Check the name, account and subscription for this environment.
    - Look in the activity log for a deletion; secrets and containers may be recoverable.
  examples:
    - '(SecretNotFound) A secret with (name/id) warehouse-password was not found in this key vault.'
    - 'ErrorCode:ContainerNotFound The specified container does not exist.'

- id: azure-blob-conflict
  class: db_lock
  strength: plausible
  match:
    - '\bLease(?:IdMissing|AlreadyPresent|Lost|IdMismatchWith\w{1,20})\b'
    - 'There is (?:currently|already) a lease (?:on the|present)'
    - 'condition specified using HTTP conditional header\(s\) is not met'
    - '\bInvalidBlockList\b'
    - 'The specified block list is invalid'
    - '\bInvalidFlushPosition\b'
  label: Blob leased or changed meanwhile
  explanation: Another process holds the blob's lease, or wrote to it during this operation.
  rerun: may_help
  owner: job
  next:
    - Find the other writer in the storage logs, and give each writer its own file.
    - Break the lease (az storage blob lease break) only once its holder has stopped.
  examples:
    - 'Status: 412 (There is currently a lease on the blob and no lease ID was specified in the request.) ErrorCode: LeaseIdMissing'

- id: azure-storage-full
  class: disk
  strength: certain
  match:
    - '\bShareSizeLimitReached'
    - 'There is not enough space on the disk'
    - 'The database ''[^'']+'' has reached its size quota'
    - 'elastic pool has reached its storage limit'
  label: Azure share or database full
  explanation: The disk, file share or database is at its maximum size.
  rerun: will_fail
  owner: platform
  next:
    - Find what grew, and remove or archive what is not needed.
    - Raise the size of the disk, share or database.
  examples:
    - 'System.IO.IOException: There is not enough space on the disk.'
    - 'The database ''sales'' has reached its size quota. Partition or delete data, drop indexes, or consult the documentation.'

- id: entra-secret
  class: auth
  strength: certain
  match:
    - 'AADSTS(?:7000222|7000215|7000218|7000216|700027|700024|50012|50126|50055|700082|70008|70043|50173|50133)\b'
    - 'provided client secret keys.{0,80}are expired'
    - 'Invalid client secret provided'
  label: Entra secret expired or wrong
  explanation: The application's secret, certificate or refresh token has expired or is wrong.
  rerun: will_fail
  owner: platform
  values:
    principal: 'for app ''([\w-]+)'''
    code: '(AADSTS\d+)'
  next:
    - Check expiry dates with az ad app credential list --id APP_ID.
    - Create a new secret and store its value, not its ID, wherever the job reads it.
  warning: az ad app credential reset removes the existing secrets unless --append is given.
  examples:
    - 'AADSTS7000222: The provided client secret keys for app ''1a2b3c4d-0000-1111-2222-333344445555'' are expired.'

- id: entra-sign-in
  class: auth
  strength: likely
  match:
    - '\bAADSTS\d{5,7}\b'
  unless:
    - 'AADSTS(?:90033|50196|90055)\b'
  label: Entra refused the sign-in
  explanation: 'Entra ID issued no token: the application or account is unknown, disabled, lacks consent or is blocked by a policy.'
  rerun: will_fail
  owner: platform
  values:
    code: '(AADSTS\d+)'
  next:
    - Find the correlation ID in the Entra sign-in logs for the exact reason.
    - Check the tenant and client IDs, and any new conditional access policy.
  examples:
    - 'AADSTS700016: Application with identifier ''1a2b3c4d'' was not found in the directory ''acme''.'
    - 'AADSTS53003: Access has been blocked by Conditional Access policies.'

- id: azure-no-token
  class: auth
  strength: likely
  match:
    - 'DefaultAzureCredential failed to retrieve a token'
    - 'ManagedIdentityCredential authentication failed'
    - '\bClientAuthenticationError\b'
    - '\b(?:Expired|Invalid)AuthenticationToken'
    - 'Login failed for user ''<token-identified principal>'''
    - '\bIDX10223\b'
    - 'HTTP Error 40[01].{0,200}AzureADAuthenticator'
  label: No valid Azure token
  explanation: The job got no token for its identity, or the service did not accept the one it sent.
  owner: platform
  next:
    - Check that the managed identity is assigned, and set AZURE_CLIENT_ID if it is user-assigned.
    - For SQL, check that the identity has a user in the database (CREATE USER ... FROM EXTERNAL PROVIDER).
  examples:
    - 'azure.core.exceptions.ClientAuthenticationError: DefaultAzureCredential failed to retrieve a token from the included credentials.'

- id: azure-rbac
  class: auth
  strength: certain
  match:
    - 'does not have authorization to perform action'
    - '\b(?:Linked)?AuthorizationFailed\b'
    - 'does not have the required Synapse RBAC permission'
    - 'Request (?:is )?blocked (?:by Auth|because principal)'
    - 'Unauthorized access\. ''\w+'' claim\(s\) are required'
  label: Azure role assignment missing
  explanation: The identity has no role that allows this action at this scope.
  rerun: will_fail
  owner: platform
  values:
    principal: 'The client ''([^'']+)'''
    permission: 'perform action ''([^'']+)'''
  next:
    - List its roles with az role assignment list --assignee ID --all.
    - Assign the role again if the resource or identity was recreated.
  examples:
    - '(AuthorizationFailed) The client ''etl-app'' with object id ''1a2b'' does not have authorization to perform action ''Microsoft.DataFactory/factories/pipelines/createRun/action'' over scope'

- id: azure-key-vault
  class: auth
  strength: certain
  match:
    - 'does not have (?:secrets|keys|certificates) \w+ permission on key vault'
    - '\bForbiddenBy(?:Rbac|Policy)'
    - 'Caller is not authorized to perform action on resource'
    - 'Operation \w+ is not allowed on (?:a disabled|an expired) (?:secret|key)'
    - '\bKeyVaultEncryptionKeyNotFound'
    - '\bKeyVaultAccessTokenCannotBeAcquired'
  label: Key Vault access denied
  explanation: The identity may not read this secret or key, or the secret is disabled.
  rerun: will_fail
  owner: platform
  values:
    resource: 'on key vault ''([\w-]+)'
  next:
    - Grant Key Vault Secrets User, or get and list in the access policy, whichever model the vault uses.
    - Check that the current version is enabled and in date.
  examples:
    - 'The user, group or application ''appid=1a2b'' does not have secrets get permission on key vault ''acme-kv;location=westeurope''.'

- id: azure-compute-quota
  class: quota
  strength: certain
  match:
    - 'results in exceeding (?:approved )?.{0,80}quota'
    - 'Operation results in exceeding quota limits of Core'
    - '\bPublicIPCountLimitReached'
    - '\bSubnetIsFull\b'
    - 'Subnet \S+ with address prefix \S+ does not have enough capacity'
    - '(?:code|error_code)\W{1,6}QuotaExceeded\b'
  label: Azure core or address quota
  explanation: The subscription has no cores or public addresses left in this region, or the subnet is full.
  rerun: will_fail
  owner: platform
  values:
    quota: 'approved (.{1,60}?) quota'
    limit: 'Current Limit: (\d+)'
    used: 'Current Usage: (\d+)'
  next:
    - Check usage with az vm list-usage --location REGION.
    - Stop idle clusters, use another VM family, or request more quota.
  examples:
    - 'Operation could not be completed as it results in exceeding approved standardDSv2Family Cores quota. Current Limit: 100, Current Usage: 96, Additional Required: 16'

- id: azure-no-capacity
  class: quota
  strength: certain
  match:
    - '\bSkuNotAvailable\b'
    - '\b(?:Zonal|Overconstrained(?:Zonal)?)?AllocationFailed\b'
    - 'Overconstrained(?:Zonal)?AllocationRequest'
    - 'We do not have sufficient capacity for the requested VM size'
  label: No Azure capacity for size
  explanation: Azure has no machines of this size to give in the region or zone.
  rerun: may_help
  owner: provider
  next:
    - Pick another size or zone from az vm list-skus --location REGION.
    - Retry later, or reserve capacity for critical runs.
  examples:
    - 'Code: ZonalAllocationFailed. Allocation failed. We do not have sufficient capacity for the requested VM size in this zone.'

- id: azure-api-throttled
  class: quota
  strength: certain
  match:
    - '\b(?:Subscription|Tenant|ResourceCollection)RequestsThrottled'
    - 'Number of (?:read|write|''\w+'') requests for subscription.{0,120}exceeded'
    - 'Request was not processed because too many requests were received'
    - '\bVaultRequestTypeLimitReached'
    - 'AADSTS(?:50196|90055)\b'
  label: Azure API throttled
  explanation: Resource Manager, Key Vault or Entra ID received too many calls.
  rerun: may_help
  owner: platform
  next:
    - Cache secrets and tokens instead of fetching them in each task.
    - Poll less often and honour Retry-After.
  examples:
    - '(Throttled) Request was not processed because too many requests were received. Reason: VaultRequestTypeLimitReached'

- id: azure-subscription-setup
  class: config
  match:
    - 'RequestDisallowedByPolicy'
    - 'MissingSubscriptionRegistration'
    - 'ReadOnlyDisabledSubscription'
    - '\bScopeLocked\b'
    - 'The specified account is disabled'
  label: Azure policy or subscription setting
  explanation: A policy, a resource lock or the subscription's state forbids the operation.
  rerun: will_fail
  owner: platform
  next:
    - Read which policy, lock or provider the message names.
    - Make the request comply (tags, region, size), or ask the subscription's owner to change the setting.
  examples:
    - '(RequestDisallowedByPolicy) Resource ''etl-worker-1'' was disallowed by policy.'

- id: azure-service-unavailable
  class: service_down
  strength: likely
  match:
    - 'Database ''[^'']+'' on server ''[^'']+'' is not currently available'
    - 'Cannot connect to database when it is paused'
    - 'The service has encountered an error processing your request\. Please try again'
    - 'SQL pool is warming up'
    - '\bCapacityNotActive\b'
    - 'AADSTS90033\b'
  label: Azure database paused or unavailable
  explanation: The database or service is paused, resuming, scaling or failing over.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'on server ''([^'']+)'''
  next:
    - Check Resource Health and the activity log, and resume it if it is paused.
    - Retry connections for at least a minute.
  examples:
    - 'Database ''sales'' on server ''acme-sql'' is not currently available. Please retry the connection later.'

- id: azure-spot-evicted
  class: service_down
  strength: likely
  match:
    - 'EventType\W{1,6}Preempt\b'
    - 'virtualMachines/evictSpotVM'
    - 'Spot (?:VM|virtual machine).{0,60}(?:was|has been) evicted'
  label: Azure VM evicted
  explanation: Azure took back a spot VM.
  rerun: may_help
  owner: provider
  next:
    - Confirm the eviction in the activity log.
    - Keep drivers and stateful nodes on regular VMs.
  examples:
    - '{"EventType":"Preempt","ResourceType":"VirtualMachine","Resources":["etl-worker-3"]}'

- id: synapse-capacity
  class: quota
  strength: certain
  match:
    - 'AVAILABLE_(?:WORKSPACE|COMPUTE)_CAPACITY_EXCEEDED'
    - 'MAXIMUM_WORKSPACE_CAPACITY_EXCEEDED'
    - 'Your Spark job requested \d+ vcores'
    - 'TooManyRequestsForCapacity'
    - '\bCapacityLimitExceeded'
    - 'Fabric compute capacity has exceeded its limits'
    - 'The (?:request|session|worker) limit for the (?:database|elastic pool) is \d+ and has been reached'
    - 'Exceeded the concurrency limit of \d+'
  label: Synapse or Fabric capacity full
  explanation: Other work is using all the cores, sessions or workers that the pool or capacity allows.
  rerun: may_help
  owner: platform
  values:
    limit: '(?:only has|database is) (\d+)'
  next:
    - Stop idle sessions and stagger the schedules.
    - Ask for fewer executors, or raise the quota or tier.
  examples:
    - 'AVAILABLE_WORKSPACE_CAPACITY_EXCEEDED: Your Spark job requested 48 vcores. However, the workspace only has 12 vcores available'
    - 'Resource ID : 1. The request limit for the database is 200 and has been reached.'

- id: synapse-external-data
  class: data
  strength: likely
  match:
    - 'maximum reject threshold.{0,40}was reached'
    - 'HdfsBridge::recordReaderFillBuffer'
    - 'Bulk load data conversion error'
    - 'is not compatible with external data type'
    - 'String or binary data would be truncated while reading column'
    - 'Error handling external file: '
  label: Synapse rejected external rows
  explanation: A file's rows do not fit the columns or format declared for it.
  rerun: will_fail
  owner: supplier
  next:
    - Read the column and row in the message, or set ERRORFILE to capture the rejects.
    - Correct the file or the declared types and delimiters.
  warning: A higher REJECT_VALUE or MAXERRORS drops rows without failing.
  examples:
    - 'Query aborted-- the maximum reject threshold (0 rows) was reached while reading from an external source: 1 rows rejected'

- id: synapse-storage-access
  class: auth
  strength: plausible
  match:
    - 'cannot be opened because it does not exist or it is used by another process'
    - 'Content of directory on path.{0,300}cannot be listed'
    - 'Not able to validate external location because.{0,80}40[13]'
    - 'Cannot find the CREDENTIAL'
  label: Synapse cannot open storage
  explanation: Despite the wording, this usually means that the caller or the credential cannot read the storage account.
  rerun: will_fail
  owner: platform
  next:
    - Grant Storage Blob Data Reader to the user or the workspace identity.
    - Check the database scoped credential, the storage firewall and the path.
  examples:
    - 'Content of directory on path ''https://acmelake.dfs.core.windows.net/raw/orders/*.parquet'' cannot be listed.'

- id: synapse-session-failed
  role: symptom
  match:
    - 'LIVY_JOB_(?:STATE_DEAD|STATE_ERROR|TIMED_OUT)'
    - 'Livy session has failed'
    - 'Session (?:has )?failed.{0,40}Session state: (?:Dead|Error|Killed)'
    - '\bSqlDWSideException'
  label: Synapse Spark session failed
  explanation: The Spark session or the SQL pool's side of the job failed, and the reason is in its own log.
  next:
    - Read the driver's stderr under Monitor > Apache Spark applications.
    - If the session never started, check the pool's packages and free cores.
  examples:
    - 'Livy session has failed. Session state: Dead. Error code: LIVY_JOB_STATE_DEAD.'

- id: eventhubs-throttled
  class: quota
  strength: certain
  match:
    - 'request was terminated because the (?:entity|namespace).{0,120}is being throttled'
    - 'com\.microsoft:server-busy'
    - '\bServerBusyException'
    - 'Exceeded the maximum number of allowed receivers per partition'
    - 'amqp:resource-limit-exceeded'
    - 'amqp:link:message-size-exceeded'
    - 'maximum entity size has been reached or exceeded'
  label: Event Hubs limit reached
  explanation: The namespace is over its limit on throughput, readers or size.
  rerun: may_help
  owner: platform
  next:
    - Check ThrottledRequests, then add throughput units or turn on auto-inflate.
    - Give each application its own consumer group, and send smaller batches.
  examples:
    - 'ServerBusyException: The request was terminated because the entity is being throttled. Error code : 50002.'

- id: eventhubs-reader-conflict
  class: config
  strength: hint
  match:
    - 'New receiver.{0,80}with higher epoch'
    - 'Receiver.{0,80}with a higher epoch.{0,40}already exists'
    - '\bReceiverDisconnectedException'
    - 'amqp:link:stolen'
  label: Readers share a consumer group
  explanation: Two readers claim the same partition in one consumer group. This is brief and normal while processors rebalance.
  owner: job
  next:
    - Look for a second job, or a second query on the same stream.
    - Give each reader its own consumer group.
  examples:
    - 'ReceiverDisconnectedException: New receiver ''spark-4'' with higher epoch of ''0'' is created hence current receiver is getting disconnected.'

- id: eventhubs-offset-gone
  class: data
  strength: plausible
  match:
    - 'supplied (?:sequence number|offset) ''[^'']+'' is invalid'
    - 'request seqNo \d+ is less than the received seqNo'
  label: Event Hubs position has expired
  explanation: The checkpoint points at events that have passed retention, or at a hub that was recreated.
  rerun: will_fail
  owner: job
  next:
    - Compare the checkpoint with the partition's first sequence number.
    - Restart from the earliest event, and backfill the gap from Capture or the source.
  warning: Resetting the checkpoint does not bring back the expired events.
  examples:
    - 'The supplied sequence number ''88120'' is invalid. The last sequence number in the system is ''412'''

- id: cosmos-throttled
  class: quota
  strength: certain
  match:
    - 'Request rate is large'
    - '\bRequestRateTooLarge'
    - 'More Request Units may be needed'
    - 'Error=16500\b'
    - 'Partition key reached maximum size'
  label: Cosmos DB request units exhausted
  explanation: The container, or one hot partition, is over its request units or size.
  rerun: may_help
  owner: platform
  next:
    - Check Normalized RU Consumption by partition key range.
    - Raise throughput or use autoscale, and slow bulk writers.
  examples:
    - 'CosmosException: TooManyRequests (429); Substatus: 3200; Request rate is large. More Request Units may be needed'

- id: cosmos-document-rejected
  class: data
  strength: likely
  match:
    - '(?:Entity|Resource) with (?:the )?specified id (?:or name )?already exists'
    - 'PartitionKey extracted from document doesn.t match'
    - 'Request size is too large'
    - 'Unique index constraint violation'
  label: Cosmos DB document rejected
  explanation: A document has a duplicate ID, the wrong partition key, or is over the size limit.
  rerun: will_fail
  owner: supplier
  next:
    - Find the document and check its ID, key and size.
    - Use upsert if repeats are expected.
  examples:
    - 'Conflict (409): Entity with the specified id already exists in the system.'

- id: dotnet-memory
  class: oom
  strength: certain
  match:
    - 'System\.(?:OutOfMemory|InsufficientMemory)Exception'
  label: .NET process out of memory
  explanation: The process could not allocate more memory.
  rerun: will_fail
  owner: job
  next:
    - Stream the data or use smaller batches.
    - Give the host more memory, and check that the process is 64-bit.
  examples:
    - 'Exception of type ''System.OutOfMemoryException'' was thrown.'

- id: dotnet-network
  class: network
  strength: plausible
  match:
    - 'connected party did not properly respond after a period of time'
    - 'socket in a way forbidden by its access permissions'
    - 'The network (?:path was not found|name cannot be found)'
    - 'The specified network name is no longer available'
    - 'The remote name could not be resolved'
    - 'The semaphore timeout period has expired'
  label: Connection attempt failed
  explanation: The connection got no answer, or was blocked on the way.
  owner: platform
  remote: true
  next:
    - Run Resolve-DnsName and Test-NetConnection HOST -Port PORT from the same machine.
    - Check firewalls, proxies and private DNS zones on the path.
  examples:
    - 'SocketException: A connection attempt failed because the connected party did not properly respond after a period of time'

- id: dotnet-refused
  class: service_down
  strength: plausible
  match:
    - 'target machine actively refused it'
  label: Target refused the connection
  explanation: The host answered, but nothing is listening on that port.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'refused it\.? \(?([\w.-]+):\d+'
  next:
    - Check that the service is running on the target.
    - Check the port in the connection settings.
  examples:
    - 'SocketException (10061): No connection could be made because the target machine actively refused it 10.0.4.12:1433'

- id: dotnet-pool
  class: quota
  strength: certain
  match:
    - 'timeout period elapsed prior to obtaining a connection from the pool'
    - 'Only one usage of each socket address'
    - 'Host thresholds exceeded: '
  label: .NET connections exhausted
  explanation: The process used up its pooled connections or outbound ports, often through a leak.
  rerun: may_help
  owner: job
  next:
    - Dispose of database connections, and reuse one HttpClient.
    - Lower concurrency before raising Max Pool Size.
  examples:
    - 'System.InvalidOperationException: Timeout expired. The timeout period elapsed prior to obtaining a connection from the pool.'

- id: dotnet-trust
  class: auth
  strength: likely
  match:
    - 'The remote certificate is invalid'
    - 'Could not establish trust relationship for the SSL/TLS'
    - 'certificate chain was issued by an authority that is not trusted'
    - 'System\.UnauthorizedAccessException'
  label: Certificate or access rejected
  explanation: The server's certificate is not trusted, or the account may not use the path.
  rerun: will_fail
  owner: platform
  next:
    - For a certificate, check its name, expiry and issuer against the machine's trust store.
    - For a path, check the service account's rights on it.
  examples:
    - 'AuthenticationException: The remote certificate is invalid according to the validation procedure.'

- id: dotnet-assembly
  class: config
  strength: certain
  match:
    - 'Could not load file or assembly'
    - 'System\.(?:DllNotFound|BadImageFormat|MissingMethod|TypeLoad)Exception'
    - 'Data source name not found and no default driver specified'
    - 'provider is not registered on the local machine'
  label: .NET assembly or driver missing
  explanation: A library or driver is absent, or has the wrong version or architecture.
  rerun: will_fail
  owner: job
  values:
    library: 'or assembly ''([\w.]+)'
  next:
    - Install or deploy the named version on every node.
    - Check that 32-bit and 64-bit parts are not mixed.
  examples:
    - 'System.IO.FileNotFoundException: Could not load file or assembly ''Newtonsoft.Json, Version=13.0.0.0'''

- id: dotnet-bad-value
  class: data
  strength: plausible
  match:
    - 'System\.FormatException'
    - 'was not recognized as a valid (?:DateTime|Boolean)'
    - 'Newtonsoft\.Json\.Json(?:Reader|Serialization)Exception'
    - 'System\.Text\.Json\.JsonException'
  label: .NET could not parse input
  explanation: An input value is not in the format that the code expects.
  rerun: will_fail
  owner: supplier
  next:
    - Find the value in the input that failed.
    - Correct it at the source, or set the expected format and culture.
  examples:
    - 'System.FormatException: String ''31/02/2024'' was not recognized as a valid DateTime.'

- id: dotnet-bug
  class: code
  strength: plausible
  match:
    - 'System\.(?:NullReference|IndexOutOfRange|ArgumentOutOfRange|DivideByZero|StackOverflow|ObjectDisposed)Exception'
    - 'Collections\.Generic\.KeyNotFoundException'
    - 'Object reference not set to an instance of an object'
  label: Unhandled .NET exception
  explanation: The code met a state that it does not handle.
  rerun: will_fail
  owner: job
  next:
    - Open the first frame of the trace that is your own code.
    - Check the last deployment and the input that set it off.
  examples:
    - 'System.NullReferenceException: Object reference not set to an instance of an object.'

- id: dotnet-wrapper
  role: symptom
  match:
    - '\bFunctionInvocationException'
    - 'Timeout value of [\d:]+ (?:was )?exceeded by function'
    - 'System\.AggregateException'
    - '\bTaskCanceledException'
  label: Function failed or timed out
  explanation: This wraps another error, or reports a timeout without its reason.
  next:
    - Read the innermost exception, after the last ---> marker.
    - For a timeout, find the slow dependency in Application Insights.
  examples:
    - 'Microsoft.Azure.WebJobs.Host.FunctionInvocationException: Exception while executing function: LoadOrders'

- id: azure-blob-exists
  class: code
  strength: hint
  match:
    - '\b(?:Blob|Path)AlreadyExists\b'
    - 'The specified (?:blob|path) already exists'
  unless:
    - '\b(?:INFO|DEBUG)\b'
  label: Blob or path already exists
  explanation: The upload does not overwrite, and an earlier or parallel run made the same name.
  rerun: will_fail
  owner: job
  next:
    - 'Check for a retry or a second run, and set overwrite if replacing is intended.'
  examples:
    - 'ResourceExistsError: The specified blob already exists.'

- id: azure-routine
  role: harmless
  match:
    - '\A[^\n]{0,200}DefaultAzureCredential acquired a token from \w+\s*\Z'
    - '\A[^\n]{0,200}Incomplete environment configuration for EnvironmentCredential[^\n]{0,200}\s*\Z'
  label: Routine Azure client message
  examples:
    - 'INFO azure.identity: DefaultAzureCredential acquired a token from ManagedIdentityCredential'
