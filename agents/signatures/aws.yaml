- id: s3-throttled
  class: quota
  strength: certain
  match:
    - 'Please reduce your request rate'
    - '(?:Error Code: |\(|<Code>|503 )SlowDown\b'
    - 'Error Code: 503 Slow Down'
    - '\bAWSServiceThrottledException'
  label: S3 request rate exceeded
  explanation: S3 is throttling requests to one prefix. The 503 is a rate limit, not an outage.
  rerun: may_help
  owner: job
  next:
    - Write fewer, larger files, and spread them over more prefixes.
    - Lower parallelism, and raise fs.s3.maxRetries (EMRFS) or fs.s3a.retry.throttle.limit.
  examples:
    - 'AmazonS3Exception: Please reduce your request rate. (Service: Amazon S3; Status Code: 503; Error Code: SlowDown)'

- id: aws-api-throttled
  class: quota
  strength: certain
  match:
    - '\bThrottlingException\b'
    - '(?:Error Code: |An error occurred \()Throttl(?:ing|ed)'
    - '\bRate exceeded\b'
    - '\bRequestLimitExceeded\b'
    - '\bTooManyRequestsException\b'
    - '\bKMSThrottlingException'
  unless:
    - 'Rate exceeded for (?:shard|stream)'
    - 'retry(?:ing|able)?[ _](?:on|errors|exceptions|codes)\W{1,4}\w{0,30}Throttl'
  label: AWS API throttled
  explanation: The account called this API, or ran this function or query, more than its limit allows at once. The status is often 400.
  rerun: may_help
  owner: job
  values:
    operation: 'when calling the (\w+) operation'
  next:
    - Find the busiest caller in CloudTrail, and poll or fan out less.
    - Set AWS_RETRY_MODE=adaptive, and ask for more in Service Quotas if the load is expected.
  examples:
    - 'ClientError: An error occurred (ThrottlingException) when calling the GetPartitions operation (reached max retries: 4): Rate exceeded'

- id: aws-throughput-exceeded
  class: quota
  strength: certain
  match:
    - 'ProvisionedThroughputExceededException'
    - 'Rate exceeded for (?:shard|stream)'
    - 'level of configured provisioned throughput for the (?:table|index) was exceeded'
    - 'Throughput exceeds the current capacity'
    - 'ServiceUnavailableException.{0,80}Slow down'
  label: Kinesis or DynamoDB throughput exceeded
  explanation: A shard, table or partition received more traffic than its capacity.
  rerun: may_help
  owner: platform
  values:
    resource: 'in stream ([\w.-]+)'
  next:
    - Check the throttle metrics for one hot partition key.
    - Add shards or capacity, or switch to on-demand mode.
  examples:
    - 'ProvisionedThroughputExceededException: Rate exceeded for shard shardId-000000000003 in stream clicks under account 111122223333.'

- id: aws-service-quota
  class: quota
  strength: certain
  match:
    - '\b(?:Vcpu|Instance|Volume|Address|NetworkInterface)LimitExceeded'
    - 'MaxSpotInstanceCountExceeded'
    - 'You have requested more vCPU capacity than your current vCPU limit'
    - '\bServiceQuotaExceededException'
    - '\bResourceNumberLimitExceededException'
    - '\b(?:ENI)?LimitExceededException\b.{0,200}(?:Service: |operation)'
    - 'An error occurred \(LimitExceededException'
    - '\bCodeStorageExceededException'
    - 'request exceeds the EC2 service quota'
    - 'The requested number of (?:spot )?instances exceeds your (?:EC2 quota|limit)'
    - 'Exceeded maximum concurrent compute'
    - 'maximumCapacity.{0,80}exceeded'
    - '(?:exceeds?|exceeded|exceeding).{0,60}application.{0,20}maximum ?Capacity'
    - 'application has exceeded maximumCapacity'
    - 'account has reached the service limit on the maximum vCPU'
  label: AWS account limit reached
  explanation: The account or application is at its limit for instances, vCPUs, DPUs or another resource.
  owner: platform
  values:
    limit: 'vCPU limit of (\d+)'
  next:
    - Stop idle clusters and runs that hold the resource.
    - Raise the limit with aws service-quotas request-service-quota-increase.
  examples:
    - 'VcpuLimitExceeded: You have requested more vCPU capacity than your current vCPU limit of 256 allows'

- id: aws-no-capacity
  class: quota
  strength: certain
  match:
    - 'InsufficientInstanceCapacity'
    - 'We currently do not have sufficient \S+ capacity'
    - 'There is no Spot capacity available'
    - '\bUnfulfillableCapacity'
    - 'EC2 is out of capacity'
    - '\bINSUFFICIENT_CAPACITY\b'
    - '\bSpotMaxPriceTooLow'
  label: No EC2 capacity in zone
  explanation: AWS has no instances of this type to give in the zone, or none at the spot price offered.
  rerun: may_help
  owner: provider
  values:
    resource: 'sufficient (\S+) capacity'
  next:
    - Offer several instance types and subnets, using instance fleets on EMR.
    - Retry later, or reserve capacity for critical runs.
  examples:
    - 'InsufficientInstanceCapacity: We currently do not have sufficient r5.4xlarge capacity in the Availability Zone you requested'

- id: aws-subnet-full
  class: quota
  strength: certain
  match:
    - 'InsufficientFreeAddressesInSubnet'
    - '(?:not have|not|aren.t) (?:enough|sufficient) free (?:IP )?addresses'
    - 'Number of IP addresses on subnet is 0'
    - 'SubnetIPAddressLimitReachedException'
    - 'failed to assign an IP address to container'
  label: Subnet has no free addresses
  explanation: Every worker needs an address, and the subnet has run out.
  owner: platform
  values:
    resource: '(subnet-[0-9a-f]+)'
  next:
    - Check AvailableIpAddressCount with aws ec2 describe-subnets.
    - Run fewer workers at once, remove unattached interfaces, or use a larger subnet.
  examples:
    - 'The specified subnet subnet-0a1b2c3d does not have enough free addresses to satisfy the request.'

- id: aws-instance-lost
  class: service_down
  strength: likely
  match:
    - 'Server\.SpotInstance(?:Termination|Shutdown)'
    - 'Spot Instance Interruption (?:Warning|notice received)'
    - 'instance-terminated-(?:no-capacity|by-price|capacity-oversubscribed)'
    - 'Spot Instances?.{0,60}(?:was|were) (?:terminated|interrupted|reclaimed)'
    - 'Your Spot Task was interrupted'
    - 'Host EC2 \(instance \S+\) terminated'
    - 'All (?:slaves|core nodes) in the job flow were terminated'
    - 'The (?:master|primary) node was terminated'
  unless:
    - 'terminated by user'
  label: Spot or EC2 instance lost
  explanation: EC2 took back or lost an instance, with the containers and shuffle data on it.
  rerun: may_help
  owner: provider
  values:
    host: '\b(i-[0-9a-f]{8,17})\b'
  next:
    - Confirm the reason with aws ec2 describe-instances (StateReason).
    - Keep primary and core nodes on demand, and use several instance types for spot task nodes.
  examples:
    - 'Instance i-0a1b2c3d4e5f60718 state reason: Server.SpotInstanceTermination: Spot instance termination'
    - 'INSTANCE_FAILURE: All slaves in the job flow were terminated due to Spot'

- id: aws-iam-denied
  class: auth
  strength: certain
  match:
    - 'is not authorized to perform:? \W?[\w-]+:\w'
    - 'with an explicit deny in an? '
    - 'because no [\w -]{3,40} policy allows'
    - 'You are not authorized to perform this operation'
    - 'Not authorized to perform sts:'
    - 'should be given assume role permissions'
    - 'role defined for the function cannot be assumed'
    - 'Service role \S+ has insufficient EC2 permissions'
    - 'Failed to authorize instance profile'
    - 'Not authorized to get credentials of role'
  label: IAM action not allowed
  explanation: No policy lets this principal perform the action, or one denies it outright.
  rerun: will_fail
  owner: platform
  values:
    principal: '(arn:aws[\w-]*:(?:sts|iam)::\d+:\S+) is not'
    permission: 'perform:? ([\w-]+:\w+)'
    resource: 'on resource: "?([^\s"]+)'
  next:
    - Test the action with aws iam simulate-principal-policy; for AssumeRole, read the target's trust policy.
    - Look in CloudTrail for a recent policy change, including SCPs and permission boundaries.
  examples:
    - 'User: arn:aws:sts::111122223333:assumed-role/etl/run is not authorized to perform: glue:GetTable on resource: arn:aws:glue:eu-west-1:111122223333:catalog'

- id: aws-access-denied
  class: auth
  strength: likely
  match:
    - 'Error Code: (?:AccessDenied|403 Forbidden|AllAccessDisabled)'
    - 'An error occurred \((?:AccessDenied\w{0,9}|403|UnauthorizedOperation)\)'
    - '<Code>AccessDenied</Code>'
    - 'Service: (?:Amazon )?S3[;,] Status Code: 403'
    - 'AccessDeniedException: s3[an]?://'
    - 'S3ServiceException: ?(?:Access Denied|Forbidden)'
    - 'Access denied when writing (?:output )?to (?:location|url)'
    - 'Permission denied on S3 path'
    - 'AWS Error ACCESS_DENIED'
    - 'Unable to verify/create output bucket'
  label: AWS access denied
  explanation: The request was refused by the role's, bucket's, endpoint's or key's policy. S3 also says this of a missing key when the caller may not list the bucket.
  rerun: will_fail
  owner: platform
  values:
    path: '(s3[an]?://[^\s:''",]+)'
  next:
    - Confirm the role with aws sts get-caller-identity, then try aws s3api head-object as that role.
    - Check the bucket policy, the VPC endpoint policy and the object's KMS key.
  examples:
    - 'java.nio.file.AccessDeniedException: s3a://lake/orders/part-0.parquet: getFileStatus: Forbidden (Service: Amazon S3; Status Code: 403)'
    - 'An error occurred (AccessDenied) when calling the PutObject operation: Access Denied'

- id: aws-credentials-rejected
  class: auth
  strength: certain
  match:
    - '\bExpiredToken(?:Exception)?\b'
    - 'security token included in the request is (?:expired|invalid)'
    - 'The provided token (?:has expired|is malformed)'
    - '\bInvalidAccessKeyId\b'
    - 'Access Key Id you provided does not exist'
    - '\bInvalidClientTokenId\b'
    - '\bUnrecognizedClientException'
    - '\bSignatureDoesNotMatch\b'
    - 'request signature we calculated does not match'
    - '\bInvalidIdentityToken'
  label: AWS credentials expired or wrong
  explanation: The session ran out during the job, or the key was rotated, disabled or mistyped.
  rerun: will_fail
  owner: platform
  next:
    - Run aws sts get-caller-identity with the job's credentials.
    - Use a provider that refreshes (an instance, task or web-identity role) instead of copied keys.
  warning: Fresh session credentials pasted into the job expire again within hours.
  examples:
    - 'An error occurred (ExpiredToken) when calling the GetObject operation: The provided token has expired.'
    - 'InvalidAccessKeyId: The AWS Access Key Id you provided does not exist in our records.'

- id: aws-credentials-missing
  class: auth
  strength: plausible
  match:
    - 'Unable to locate credentials'
    - 'Unable to load (?:AWS )?credentials from any'
    - '\bNoCredentialsError'
    - '\bNoAuthWithAWSException'
    - '\bNoCredentialProviders'
    - '\bCredentialRetrievalError'
  label: No AWS credentials found
  explanation: The SDK found no credentials anywhere in its provider chain.
  owner: platform
  next:
    - Check that a role is attached to the instance, task or service account.
    - In containers, check the metadata hop limit; on Hadoop, check fs.s3a.aws.credentials.provider.
  examples:
    - 'botocore.exceptions.NoCredentialsError: Unable to locate credentials'

- id: aws-clock-skew
  class: config
  strength: certain
  match:
    - 'RequestTimeTooSkewed'
    - 'Signature (?:expired|not yet current): \d{8}T'
  label: Clock skew breaks request signing
  explanation: The request's time differs from AWS's by more than a few minutes, usually because the host's clock has drifted.
  rerun: will_fail
  owner: platform
  next:
    - Check the clock with chronyc tracking and restore time sync.
    - If the clock is right, look for a long pause between signing and sending.
  examples:
    - 'An error occurred (RequestTimeTooSkewed) when calling the PutObject operation'

- id: aws-kms-key
  class: auth
  match:
    - '\bKMSInvalidStateException'
    - '\bKMS\.?(?:Disabled|AccessDenied|NotFound)Exception'
    - 'arn:aws:kms:\S+ is disabled'
    - 'arn:aws:kms:\S+ is pending deletion'
    - 'ciphertext refers to a customer master key that does not exist'
    - 'Access to KMS is not allowed'
  label: KMS key cannot be used
  explanation: The key that protects the data is disabled, due for deletion or closed to this role.
  rerun: will_fail
  owner: platform
  values:
    resource: '(arn:aws:kms:[\w:/-]+)'
  next:
    - Check KeyState with aws kms describe-key, and cancel any pending deletion at once.
    - Allow kms:Decrypt and kms:GenerateDataKey for the role in the key policy.
  examples:
    - 'KMS.DisabledException: arn:aws:kms:eu-west-1:111122223333:key/1a2b-3c4d is disabled.'

- id: aws-lake-formation
  class: auth
  strength: certain
  match:
    - 'Insufficient Lake Formation permission'
    - 'Principal does not have any privilege on specified resource'
    - 'COLUMN_NOT_FOUND.{0,200}Relation contains no accessible columns'
  label: Lake Formation grant missing
  explanation: Lake Formation governs this data and has no grant for the role. IAM permissions alone are not enough.
  rerun: will_fail
  owner: platform
  values:
    resource: 'permission\(s\) on ([\w./:-]+)'
  next:
    - List the grants with aws lakeformation list-permissions.
    - Grant DESCRIBE and SELECT, on both the resource link and its target when shared; a recreated table loses its grants.
  examples:
    - 'AccessDeniedException: Insufficient Lake Formation permission(s) on orders'

- id: s3-object-missing
  class: data
  strength: plausible
  match:
    - '\bNoSuchKey(?:Exception)?\b'
    - 'The specified key does not exist'
    - 'An error occurred \(404\) when calling the HeadObject'
    - 'No such file or directory:? ''?s3[an]?://'
    - 'The specified S3 prefix \S+ does not exist'
    - 'Mandatory url is not present in manifest'
    - 'HIVE_FILE_NOT_FOUND'
    - '\bRemoteFileChangedException'
    - '\bInvalidObjectState\b'
    - 'not valid for the object.{1,6}s storage class'
    - 'An error occurred \(InvalidRange\)'
  unless:
    - 'LAUNCH ERROR|\.(?:py|jar|whl|egg|sh)\b\W{0,3}The specified key'
  label: S3 object missing or replaced
  explanation: The object was never delivered, or was deleted, rewritten or archived before the job read it.
  rerun: will_fail
  owner: supplier
  values:
    path: '(s3[an]?://[^\s''",]+)'
  next:
    - Check its history with aws s3api list-object-versions --prefix KEY.
    - Check that the producer finished and that nothing overwrites the path mid-read; restore archived objects first.
  examples:
    - 'An error occurred (NoSuchKey) when calling the GetObject operation: The specified key does not exist.'
    - 'java.io.FileNotFoundException: No such file or directory ''s3://lake/orders/part-0.parquet'''

- id: aws-wrong-resource
  class: config
  strength: likely
  match:
    - '\bNoSuchBucket\b'
    - 'The specified bucket does not exist'
    - '\bPermanentRedirect\b'
    - '\bAuthorizationHeaderMalformed'
    - 'must be addressed using the specified endpoint'
    - 'IllegalLocationConstraintException'
    - 'You must specify a region'
    - 'Unable to (?:find a|load) region (?:via|from)'
    - 'ResourceNotFoundException.{0,120}(?:Requested resource not found|Stream \S+ .{0,40}not found|Function not found)'
    - 'Secrets Manager can.t find the specified secret'
    - 'An error occurred \(ParameterNotFound'
    - '\bNonExistentQueue\b'
    - 'Invalid(?:SubnetID|Group|AMIID|KeyPair)\.NotFound'
    - 'requested instance type \S+ is not supported'
    - 'No output location provided'
    - 'AccessControlListNotSupported'
    - 'Specified unload destination on S3 is not empty'
    - 'HIVE_PATH_ALREADY_EXISTS'
    - 'WorkGroup \S{0,128} ?is (?:not found|disabled)'
    - 'The S3 location provided to save your query results is invalid'
    - 'The config profile \(\S{1,100}\) could not be found'
    - 'Invalid bucket name "'
    - 'is not associated to cluster\b'
  label: AWS resource or region wrong
  explanation: The bucket, stream, secret or other resource in the settings does not exist in this account and region, or does not accept the option.
  rerun: will_fail
  owner: job
  next:
    - Check the name, AWS_REGION and account against the last good run.
    - Look in CloudTrail for a recent deletion or replacement.
  examples:
    - 'An error occurred (NoSuchBucket) when calling the ListObjectsV2 operation: The specified bucket does not exist'
    - 'An error occurred (ResourceNotFoundException) when calling the PutItem operation: Requested resource not found'

- id: aws-endpoint-unreachable
  class: network
  strength: plausible
  match:
    - 'Could not connect to the endpoint URL'
    - 'Connect timeout on endpoint URL'
    - 'Unable to execute HTTP request: Connect to \S+ .{0,300}(?:timed out|refused)'
    - 'Unable to execute HTTP request: (?:connect timed out|Connection reset)'
    - 'Connection was closed before we received a valid response from endpoint'
    - 'There is a connection issue between the task and'
    - 'Your socket connection to the server was not read from or written to'
  unless:
    - 'endpoint URL: \W{0,2}http://169\.254\.'
  label: AWS endpoint unreachable
  explanation: The client could not hold a connection to the service, typically from a private subnet with no route to it.
  owner: platform
  remote: true
  values:
    host: '(?:URL: "https?://|Connect to )([\w.-]+)'
  next:
    - Check the subnet for a NAT route or a VPC endpoint for this service.
    - Check security groups, network ACLs, proxy settings and the region in the URL.
  examples:
    - 'ConnectTimeoutError: Connect timeout on endpoint URL: "https://sts.eu-west-1.amazonaws.com/"'
    - 'SdkClientException: Unable to execute HTTP request: Connect to glue.eu-west-1.amazonaws.com:443 failed: connect timed out'

- id: aws-sdk-pool
  class: quota
  strength: certain
  match:
    - 'Unable to execute HTTP request: Timeout waiting for connection from pool'
    - 'Acquire operation took longer than the configured maximum time'
  label: AWS client connection pool exhausted
  explanation: All of the SDK's pooled connections were in use, or were leaked by unclosed streams.
  rerun: may_help
  owner: job
  next:
    - Raise fs.s3.maxConnections (EMRFS) or fs.s3a.connection.maximum.
    - Close every object stream that the code opens.
  examples:
    - 'SdkClientException: Unable to execute HTTP request: Timeout waiting for connection from pool'

- id: aws-service-error
  class: service_down
  strength: plausible
  match:
    - 'We encountered an internal error\. Please try again'
    - 'An error occurred \((?:InternalError|InternalFailure|InternalServerError|InternalServ(?:er|ice)Exception|ServiceUnavailable\w{0,9})\)'
    - 'Status Code: 50[03]; Error Code: (?:Internal|ServiceUnavailable)'
    - 'Amazon Athena experienced an? (?:internal|transient) error'
    - 'INTERNAL_ERROR_QUERY_ENGINE'
  label: AWS service internal error
  explanation: The AWS service failed on its own side.
  rerun: may_help
  owner: provider
  remote: true
  next:
    - Retry with backoff, and check the AWS Health Dashboard.
    - If it persists, give the request ID to AWS support.
  examples:
    - 'AmazonS3Exception: We encountered an internal error. Please try again. (Service: Amazon S3; Status Code: 500; Error Code: InternalError)'

- id: aws-write-conflict
  class: db_lock
  strength: likely
  match:
    - '\bTransactionConflict(?:Exception)?\b'
    - 'Transaction is ongoing for the item'
    - '\bConditionalRequestConflict'
    - 'A conflicting conditional operation is currently in progress'
    - 'glue\.model\.ConcurrentModificationException'
    - 'An error occurred \((?:ConcurrentModification|ResourceConflict)Exception'
    - 'Update table failed due to concurrent modifications'
    - 'Continuation update failed due to version mismatch'
  label: Concurrent AWS update conflict
  explanation: Two writers changed the same item, table or job bookmark at once.
  rerun: may_help
  owner: job
  next:
    - Find the overlapping run and make the two take turns.
    - Retry with backoff; keep Glue jobs that use bookmarks at one concurrent run.
  examples:
    - 'An error occurred (ConcurrentModificationException) when calling the UpdateTable operation: Update table failed due to concurrent modifications.'

- id: dynamodb-item-rejected
  class: data
  strength: plausible
  match:
    - 'Item size (?:to update )?has exceeded the maximum allowed size'
    - 'provided key element does not match the schema'
    - 'One or more parameter values (?:were invalid|are not valid)'
    - 'Provided list of item keys contains duplicates'
    - 'at ''[\w.]{0,40}data'' failed to satisfy constraint'
  label: DynamoDB or Kinesis record rejected
  explanation: A record is too large, or its key is missing, empty, duplicated or of the wrong type.
  rerun: will_fail
  owner: supplier
  next:
    - Log the rejected record and compare its key with aws dynamodb describe-table.
    - Remove duplicates in each batch, and keep large payloads in S3.
  examples:
    - 'An error occurred (ValidationException) when calling the PutItem operation: Item size has exceeded the maximum allowed size'

- id: kinesis-consumer-behind
  role: symptom
  match:
    - '\bExpiredIteratorException'
    - 'Can.t update checkpoint - instance doesn.t hold the lease'
    - '\bConditionalCheckFailedException'
  label: Consumer stalled or lost condition
  explanation: The consumer paused too long, or another worker changed the item first. A few of these are normal while leases move.
  next:
    - Read the worker's log just before for long pauses or throttling.
    - Check GetRecords.IteratorAgeMilliseconds and the lease table's throttle metrics.
  examples:
    - 'ExpiredIteratorException: Iterator expired. The iterator was created more than 300000 milliseconds ago'

- id: glue-concurrent-runs
  class: quota
  strength: certain
  match:
    - 'ConcurrentRunsExceededException'
    - 'Concurrent runs exceeded for'
    - '\bCrawlerRunningException'
  label: Glue run limit reached
  explanation: The job or crawler was started while as many runs as it allows were still active.
  rerun: may_help
  owner: job
  next:
    - List them with aws glue get-job-runs, and see whether one is stuck.
    - Add a delay between runs, or raise MaxConcurrentRuns.
  examples:
    - 'An error occurred (ConcurrentRunsExceededException) when calling the StartJobRun operation: Concurrent runs exceeded for load_orders'

- id: glue-vpc
  class: network
  strength: certain
  match:
    - 'VPC S3 endpoint validation failed'
    - 'Could not find S3 endpoint or NAT gateway for subnetId'
    - 'At least one security group must open all (?:ingress|egress) ports'
    - '(?:Inbound|Outbound) rule in security group required'
    - 'subnet.{0,120}has no route to (?:any )?external'
  label: VPC rules block the job
  explanation: The subnet lacks a route to S3, or the security group does not let the workers talk to each other.
  rerun: will_fail
  owner: platform
  values:
    resource: '(subnet-[0-9a-f]+)'
  next:
    - Add an S3 gateway endpoint or a NAT route to the subnet.
    - Give the security group a rule that allows all TCP from itself.
  examples:
    - 'VPC S3 endpoint validation failed for SubnetId: subnet-0a1b2c3d. Reason: Could not find S3 endpoint or NAT gateway for subnetId: subnet-0a1b2c3d'

- id: glue-launch
  class: config
  strength: likely
  match:
    - 'LAUNCH ERROR \|'
    - 'Python Module Installer indicates modules that failed to install'
    - '\bGlueArgumentError'
    - 'Unable to resolve any valid connection'
    - 'Error Category: (?:IMPORT|LAUNCH)_ERROR'
    - 'JDBC connection \S{1,200} doesn.t have a'
    - 'Unable to find suitable security group for connection'
  unless:
    - 'Access Denied|not authorized'
  label: Glue job setup wrong
  explanation: The job's script, modules, arguments or connection could not be loaded.
  rerun: will_fail
  owner: job
  next:
    - Check ScriptLocation, --extra-py-files and --additional-python-modules against the Glue version.
    - Check that the trigger passes every argument that getResolvedOptions asks for.
  examples:
    - 'awsglue.utils.GlueArgumentError: the following arguments are required: --run_date'
    - 'LAUNCH ERROR | Installation of Additional Python Modules failed'

- id: glue-memory
  class: oom
  strength: certain
  match:
    - 'Error Category: OUT_OF_MEMORY_ERROR'
    - '(?:Command|Job) failed (?:due to|with) out of memory'
    - 'Worker has been killed as memory usage exceeded'
  label: Glue worker out of memory
  explanation: The driver or an executor used all of its worker's memory.
  rerun: will_fail
  owner: job
  next:
    - See which one in the job's memory metrics, then choose a larger worker type.
    - Group small files (groupFiles), split JDBC reads (hashfield), and avoid collect.
  examples:
    - 'Error Category: OUT_OF_MEMORY_ERROR; Command failed due to out of memory'

- id: glue-catalog-missing
  class: data
  strength: plausible
  match:
    - 'EntityNotFoundException.{0,160}(?:Table|Database|Partition|Entity) .{0,80}not found'
    - '\b(?:Table|Schema) ''?awsdatacatalog\.\S+ does not exist'
    - '\b(?:TABLE|SCHEMA|COLUMN)_NOT_FOUND: line \d'
    - 'SYNTAX_ERROR: line \d+:\d+: (?:Column \S+ cannot be resolved|(?:Table|Schema) \S+ does not exist)'
  label: Catalog table not found
  explanation: The table, partition or column is not in the Glue Data Catalog.
  rerun: will_fail
  owner: supplier
  values:
    table: 'Table ''?([\w.]+)''? (?:not found|does not exist)'
  next:
    - Check with aws glue get-table in the same account and region.
    - See whether a crawler or upstream job dropped or renamed it.
  examples:
    - 'An error occurred (EntityNotFoundException) when calling the GetTable operation: Table orders not found.'
    - 'COLUMN_NOT_FOUND: line 3:8: Column ''customer_ref'' cannot be resolved'

- id: glue-failed
  role: symptom
  match:
    - 'Command failed with exit code (?:1|10)\b'
    - 'Error Category: (?:UNCLASSIFIED\w{0,12}|SYSTEM_EXIT_ERROR|TIMEOUT_ERROR)'
    - 'An error occurred while calling o\d+\.(?:pyWriteDynamicFrame|getDynamicFrame|getCatalogSource)'
    - 'ProcessLauncher.{0,60}(?:Error from Python|Exception in User Class)'
  label: Glue job failed
  explanation: The run ended with an error that this line does not explain.
  next:
    - Read the run's streams in /aws-glue/jobs/error and /aws-glue/jobs/logs-v2.
    - If the driver's log just stops, check the memory metrics.
  examples:
    - 'JobRunState: FAILED, ErrorMessage: Command failed with exit code 10'

- id: emr-bootstrap
  class: config
  strength: hint
  match:
    - '\bBOOTSTRAP_FAILURE'
    - 'bootstrap action \d+ (?:returned a non-zero return code|failed|timed out)'
    - 'application provisioning (?:failed|timed out)'
  label: EMR bootstrap failed
  explanation: A bootstrap action or application setup failed, so the node was terminated.
  rerun: will_fail
  owner: platform
  values:
    host: 'instance \((i-[0-9a-f]+)\)'
  next:
    - Read node/INSTANCE_ID/bootstrap-actions/N/stderr.gz under the cluster's log URI.
    - For provisioning failures, read provision-node/apps-phase in the same place.
  examples:
    - 'BOOTSTRAP_FAILURE: On the master instance (i-0a1b2c3d4e5f60718), bootstrap action 1 returned a non-zero return code'

- id: aws-step-failed
  role: symptom
  match:
    - '\bTERMINATED_WITH_ERRORS\b'
    - 'Shut down as step failed'
    - '\bSTEP_FAILURE\b'
    - 'Step failed with exitCode'
    - 'Step s-\w+ .{0,160}failed'
    - '\bStates\.(?:TaskFailed|Timeout)\b'
    - 'Waiter \w+ failed: '
    - 'Essential container in task exited'
  label: EMR or workflow step failed
  explanation: A step or task failed, and the reason is in its own log.
  next:
    - Read steps/STEP_ID/stderr.gz, then the first container's stderr under containers/APPLICATION_ID/.
    - For Step Functions, open the failed state's cause in the execution history.
  examples:
    - 'Step s-2A1B3C4D (load orders) in Amazon EMR cluster j-1X2Y3Z failed at 2024-03-01 02:10 UTC.'

- id: athena-memory
  class: oom
  strength: certain
  match:
    - 'Query exhausted resources at this scale factor'
    - 'EXCEEDED_(?:LOCAL_|GLOBAL_)?MEMORY_LIMIT'
  label: Athena query out of memory
  explanation: The query needed more memory than Athena's workers have.
  rerun: will_fail
  owner: job
  next:
    - Filter on partitions, and put the larger table on the left of each join.
    - Remove unbounded ORDER BY and wide windows, or split the query with CTAS.
  examples:
    - 'FAILED: Query exhausted resources at this scale factor'

- id: athena-bad-data
  class: data
  strength: certain
  match:
    - 'HIVE_(?:BAD_DATA|PARTITION_SCHEMA_MISMATCH|INVALID_PARTITION_VALUE|INVALID_METADATA)'
    - 'Row is not a valid JSON Object'
    - '\bINVALID_CAST_ARGUMENT'
    - 'has an incompatible Parquet schema for column'
    - 'Spectrum Scan Error.{0,300}(?:invalid version number|incompatible|Invalid DataCatalog)'
    - 'The length of the data column \S{1,200} is longer than the length defined in the table'
    - 'Unmatched number of columns between table and file'
    - 'HIVE_CURSOR_ERROR.{0,200}(?:incorrect (?:header|data) check|Unexpected end of input stream|Can not read value at|Not valid Parquet)'
    - 'GENERIC_INTERNAL_ERROR.{0,200}(?:Value \S{1,30} exceeds MAX_|cannot be cast to)'
    - 'INVALID_FUNCTION_ARGUMENT: Invalid format: '
  label: Files do not match table
  explanation: A file or partition has different types or a different format from the table's definition.
  rerun: will_fail
  owner: supplier
  values:
    path: '(s3://[^\s''",]+)'
  next:
    - Find the file by selecting "$path", and compare its schema with SHOW CREATE TABLE.
    - Rewrite or move the file, or correct the partition's definition.
  examples:
    - 'HIVE_BAD_DATA: Field amount''s type DOUBLE in parquet file s3://lake/orders/part-0.parquet is incompatible with type bigint defined in table schema'

- id: athena-read-failed
  role: symptom
  class: data
  strength: hint
  match:
    - 'HIVE_(?:CURSOR_ERROR|CANNOT_OPEN_SPLIT|FILESYSTEM_ERROR|UNKNOWN_ERROR)'
    - 'Spectrum Scan Error'
  label: Athena could not read files
  explanation: A file could not be read. It is often corrupt or was replaced, but throttling and permissions give the same code.
  next:
    - Read the text after the code for the file and the S3 error.
    - Check whether the file was being rewritten during the query.
  examples:
    - 'HIVE_CANNOT_OPEN_SPLIT: Error opening Hive split s3://lake/orders/part-0.parquet (offset=0, length=1024)'

- id: athena-limit
  class: quota
  strength: certain
  match:
    - 'HIVE_TOO_MANY_OPEN_PARTITIONS'
    - 'HIVE_EXCEEDED_PARTITION_LIMIT'
    - 'Exceeded limit of \d+ open writers for partitions'
    - 'Bytes scanned limit was exceeded'
  label: Athena query limit reached
  explanation: The query wrote or read too many partitions, or passed the workgroup's scan limit.
  rerun: will_fail
  owner: job
  next:
    - Split it into INSERT INTO statements of at most 100 partitions.
    - Filter on partition columns, or raise BytesScannedCutoffPerQuery.
  examples:
    - 'HIVE_TOO_MANY_OPEN_PARTITIONS: Exceeded limit of 100 open writers for partitions/buckets.'

- id: redshift-load-rejected
  class: data
  strength: certain
  match:
    - 'Check ''(?:stl_load_errors|sys_load_error_detail)'' system table'
    - 'String length exceeds DDL length'
    - 'Invalid digit, Value'
    - 'Delimiter not found'
    - 'Extra column\(s\) found'
    - 'Missing data for not-null field'
    - 'String contains invalid or unsupported UTF8 codepoints'
    - 'Invalid quote formatting for CSV'
    - 'Cannot insert a NULL value into column'
    - 'Invalid (?:timestamp format or value|Date Format - length must be|null byte - field longer than)'
    - 'Overflow for NUMERIC\(\d'
    - 'Overflow \((?:Short|Integer|Long) valid range'
    - 'Multibyte character not supported for CHAR'
    - 'Delimited value missing end quote'
    - 'Missing newline: Unexpected character'
    - 'Invalid JSONPath format: Member is not an object'
    - 'Numeric data overflow \('
    - 'Value too long for character type'
    - '\berr_code\W{1,6}12(?:0[1-9]|1[013-9]|2[0-4])\W{1,8}err_reason'
  label: Redshift rejected input rows
  explanation: Some rows do not fit the table's columns or the COPY options.
  rerun: will_fail
  owner: supplier
  values:
    table: 'Load into table ''([^'']+)'''
  next:
    - Read the file, line and column in SYS_LOAD_ERROR_DETAIL or STL_LOAD_ERRORS.
    - Correct the file, the column or the COPY options.
  warning: MAXERROR drops rows and TRUNCATECOLUMNS cuts values without failing.
  examples:
    - 'ERROR: Load into table ''orders'' failed. Check ''stl_load_errors'' system table for details.'

- id: redshift-serialization
  class: db_lock
  strength: certain
  match:
    - 'Serializable isolation violation on table'
    - 'ERROR:\s+1023\b'
    - 'dropped by (?:a )?concurrent transaction'
    - 'transaction.{0,60}conflict with concurrent transaction'
  label: Redshift transactions conflict
  explanation: Two transactions touched the same tables in an order that cannot be serialised, and this one was aborted.
  rerun: may_help
  owner: job
  values:
    table: 'on table\W{1,3}(\d+)'
  next:
    - Find the other transaction in STL_TR_CONFLICT or SYS_TRANSACTION_HISTORY.
    - Retry, take LOCK at the start of the transaction, or use snapshot isolation.
  examples:
    - 'ERROR: 1023 DETAIL: Serializable isolation violation on table - 108422, transactions forming the cycle are: 5012, 5019'

- id: redshift-disk-full
  class: disk
  strength: certain
  match:
    - '(?:ERROR|Invalid operation):\s+Disk Full'
    - 'Disk Full\s+Detail'
  label: Redshift disk full
  explanation: Tables or a query's temporary results filled a node's disk.
  rerun: will_fail
  owner: platform
  next:
    - Look for cross joins and spills in SVL_QUERY_SUMMARY, and for skew in SVV_TABLE_INFO.
    - Vacuum or drop unused tables, or resize the cluster.
  examples:
    - '[Amazon](500310) Invalid operation: Disk Full Details: code: 1016'

- id: redshift-wlm
  class: quota
  strength: likely
  match:
    - 'cancell?ed by WLM'
    - 'Query \(\d+\) cancell?ed.{0,40}Query Monitoring Rule'
    - 'connection limit "?\d+"? exceeded for non-(?:bootstrap |super)users'
    - '\bActiveStatementsExceededException'
    - 'exceeds? (?:the )?disk space quota for (?:the )?schema'
    - 'maximum number of (?:tables|schemas|databases|slices).{0,40}exceeded'
    - 'Maximum (?:tables|number of stored procedures).{0,20} (?:limit )?exceeded'
    - 'Exceeded the maximum size allowed for the total set of cursor data'
  label: Redshift workload limit reached
  explanation: A workload rule, connection limit or schema quota stopped the query.
  owner: job
  next:
    - Find the rule in STL_WLM_RULE_ACTION, or the sessions in STV_SESSIONS.
    - Tune the query, close idle sessions, or route it to a queue with higher limits.
  examples:
    - 'ERROR: Query (48122) cancelled by WLM abort action of Query Monitoring Rule "long_running".'

- id: aws-container-memory
  class: oom
  strength: certain
  match:
    - 'Runtime\.OutOfMemory'
    - 'OutOfMemoryError: Container killed due to memory usage'
  label: Lambda or task memory exceeded
  explanation: The function or container reached its memory size and was killed.
  rerun: will_fail
  owner: job
  values:
    limit: 'Memory Size: (\d+ MB)'
    used: 'Max Memory Used: (\d+ MB)'
  next:
    - Raise the memory size (aws lambda update-function-configuration --memory-size).
    - Stream large objects instead of reading them whole.
  examples:
    - 'REPORT RequestId: 5f1c Memory Size: 512 MB Max Memory Used: 512 MB Status: error Error Type: Runtime.OutOfMemory'

- id: lambda-killed
  class: oom
  strength: plausible
  match:
    - 'Runtime exited with error: signal: killed'
  label: Lambda runtime was killed
  explanation: The runtime was killed from outside, probably for using all of its memory.
  rerun: will_fail
  owner: job
  next:
    - Compare Max Memory Used with Memory Size on the REPORT line.
    - Raise the memory size, or process the input in pieces.
  examples:
    - 'RequestId: 5f1c Error: Runtime exited with error: signal: killed Runtime.ExitError'

- id: lambda-stopped
  role: symptom
  match:
    - 'Task timed out after [\d.]+ seconds'
    - 'Sandbox\.Timedout'
    - 'Runtime\.ExitError'
  label: Lambda timed out or exited
  explanation: The function ran past its time limit or exited. A blocked network call and a larger input both look like this.
  values:
    limit: 'timed out after ([\d.]+ seconds)'
  next:
    - Read the last line logged for that request ID to see what it waited on.
    - If the function is in a VPC, check its route out before raising the timeout.
  examples:
    - '2024-03-01T02:15:00.120Z 5f1c Task timed out after 900.02 seconds'

- id: aws-package-broken
  class: config
  strength: certain
  match:
    - 'Runtime\.(?:ImportModuleError|HandlerNotFound|InvalidEntrypoint|MalformedHandlerName)'
    - 'Unable to import module '''
    - 'Unzipped size must be smaller than'
    - 'CannotPullContainerError.{0,300}(?:not found|manifest unknown)'
    - 'MWAA.{0,120}requirements.{0,40}(?:failed|not be installed)'
  label: Deployment package or requirements broken
  explanation: The deployed code lacks a module, handler or image, or was built for another runtime.
  rerun: will_fail
  owner: job
  values:
    module: 'No module named ''([^'']+)'''
  next:
    - Rebuild the package for the runtime's version and architecture, and check the handler or image name.
    - On MWAA, read the requirements_install log stream and use the matching constraints file.
  examples:
    - '[ERROR] Runtime.ImportModuleError: Unable to import module ''handler'': No module named ''pyarrow'''

- id: aws-payload-limit
  class: quota
  strength: plausible
  match:
    - 'States\.DataLimitExceeded'
    - 'Function\.ResponseSizeTooLarge'
    - '\bRequestEntityTooLargeException'
    - 'Response payload size.{0,40}exceeded maximum allowed'
    - 'Your proposed upload exceeds the maximum allowed'
    - 'Part number must be an integer between 1 and 10000'
  label: Payload exceeds AWS limit
  explanation: A request, response or upload is beyond a fixed size limit.
  rerun: will_fail
  owner: job
  next:
    - Pass large results through S3 and send only the path.
    - For uploads, use multipart with larger parts.
  examples:
    - 'States.DataLimitExceeded: The state/task ''List'' returned a result with a size exceeding the maximum number of bytes service limit.'

- id: redshift-not-running
  class: service_down
  strength: likely
  match:
    - '\bInvalid(?:DB)?(?:Cluster|Instance)State(?:Fault)?\b'
    - 'Redshift endpoint is not available'
    - 'You can''t connect to your cluster while it''s paused'
    - '\bDatabase(?:Resuming|Unavailable)Exception'
  label: Redshift or RDS not available
  explanation: The cluster is paused, restarting or being changed.
  rerun: may_help
  owner: platform
  next:
    - 'Read the cluster''s status and events, and any pause or maintenance schedule.'
  examples:
    - 'ValidationException: Redshift endpoint is not available.'

- id: aws-bad-call
  class: code
  strength: plausible
  match:
    - 'Parameter validation failed:\s{1,6}(?:Invalid (?:type|length|value) for parameter|Missing required parameter)'
    - 'StartQueryExecution operation: (?:line \d{1,6}:\d{1,6}: (?:mismatched|extraneous|no viable)|Only one sql statement)'
    - 'Runtime\.(?:UserCodeSyntaxError|MarshalError)'
    - '\bStates\.(?:Runtime|ParameterPathFailure|IntrinsicFailure|NoChoiceMatched)\b'
    - 'not supported on Redshift tables'
    - 'This type of correlated subquery pattern is not supported'
    - 'An error occurred \((?:EntityTooSmall|InvalidPart(?:Order)?|MalformedXML|KeyTooLongError)\)'
  label: Malformed AWS request
  explanation: The job built a request or a query that the service cannot accept.
  rerun: will_fail
  owner: job
  next:
    - 'Log the request as it is sent, and look for an empty or wrongly typed value.'
  examples:
    - '{"errorType": "Runtime.MarshalError"}'

- id: aws-routine
  role: harmless
  match:
    - '\A[^\n]{0,200}Not all bytes were read from the S3ObjectInputStream[^\n]{0,400}\s*\Z'
    - '\A[^\n]{0,200}Cannot locate configuration: tried hadoop-metrics2-s3a-file-system[^\n]{0,80}\s*\Z'
    - '\A[^\n]{0,200}Found credentials (?:in|from) (?:environment variables|IAM Role|shared credentials file)[^\n]{0,120}\s*\Z'
  label: Routine AWS client message
  examples:
    - 'WARN S3AbortableInputStream: Not all bytes were read from the S3ObjectInputStream, aborting HTTP connection.'
    - 'WARN MetricsConfig: Cannot locate configuration: tried hadoop-metrics2-s3a-file-system.properties,hadoop-metrics2.properties'
