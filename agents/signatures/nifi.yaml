- id: nifi-repository-full
  class: disk
  strength: likely
  match:
    - 'Unable to write (?:flowfile content )?to (?:content repository )?container \S{1,60} due to archive file size constraints'
    - 'Cannot update repository because all partitions are unusable'
    - 'Cannot update journal file .{1,200} because this journal has already encountered a failure'
    - 'FlowFile Repository failed to update'
  unless:
    - 'Too many open files|OutOfMemoryError'
  label: NiFi repository full
  explanation: NiFi cannot write to a repository, usually because its volume is full or past the archive threshold.
  owner: platform
  next:
    - Run df -h on the content, FlowFile and provenance volumes.
    - Drain large queues, add space, and review nifi.content.repository.archive.max.usage.percentage.
  warning: Deleting repository files loses the data that is queued.
  examples:
    - 'Unable to write flowfile content to content repository container default due to archive file size constraints; waiting for archive cleanup.'

- id: nifi-content-missing
  class: disk
  strength: plausible
  match:
    - 'ContentNotFoundException'
    - 'MissingFlowFileException'
    - 'Could not find content for StandardContentClaim'
  label: FlowFile content lost
  explanation: A FlowFile points to content that is no longer in the repository.
  rerun: will_fail
  owner: platform
  next:
    - Check the content volume's mount and whether anything cleaned it.
    - Fetch the affected data again from its source.
  examples:
    - 'ContentNotFoundException: Could not find content for StandardContentClaim [resourceClaim=StandardResourceClaim[id=1-1]]'

- id: nifi-provenance
  class: disk
  strength: hint
  match:
    - 'The rate of the dataflow is exceeding the provenance recording rate'
  label: Provenance is slowing the flow
  explanation: NiFi is holding the flow back because it cannot record provenance fast enough.
  owner: platform
  next:
    - Use WriteAheadProvenanceRepository.
    - Put provenance on its own disk.
  examples:
    - 'The rate of the dataflow is exceeding the provenance recording rate. Slowing down flow to accommodate.'

- id: nifi-no-coordinator
  class: service_down
  strength: likely
  match:
    - 'NoClusterCoordinatorException'
    - 'no (?:node has (?:yet )?been )?elected (?:the )?Cluster Coordinator'
    - '(?:Disconnected|Connecting)NodeMutableRequestException'
    - 'NoConnectedNodesException'
    - 'Apache NiFi appears to have died'
  label: NiFi cluster incomplete
  explanation: The cluster has no coordinator or is missing a node.
  rerun: may_help
  owner: platform
  next:
    - Check each node's state on the cluster page, and ZooKeeper's quorum.
    - Read nifi-app.log on the node that left.
  examples:
    - 'org.apache.nifi.cluster.exception.NoClusterCoordinatorException: No node has yet been elected Cluster Coordinator.'

- id: nifi-heartbeat
  role: symptom
  strength: likely
  match:
    - 'Have not received a heartbeat from node in'
    - 'Disconnect Code ?= ?Lack of Heartbeat'
    - 'Failed to send heartbeat due to'
    - 'Failed to replicate request \w+ \S{1,200} to'
    - 'Administratively Yielding'
  label: NiFi node or processor stalled
  explanation: A node stopped answering or a processor keeps failing. The reason is elsewhere in that node's log.
  owner: platform
  values:
    host: '(?:reported for|request \w+ \S+ to) ([\w.-]+):'
  next:
    - Read that node's nifi-app.log and nifi-bootstrap.log.
    - Check its GC pauses, load and kernel log.
  examples:
    - 'Event Reported for nifi02:8443 -- Node disconnected from cluster due to Have not received a heartbeat from node in 44 seconds'

- id: nifi-flow-mismatch
  class: config
  match:
    - 'UninheritableFlowException'
    - 'local flow is different than cluster flow'
    - 'MissingBundleException'
    - '(?:Processor|ControllerService)InstantiationException'
    - 'Sensitive Properties Key \[\S{1,60}\] (?:not found|required)'
    - 'nifi\.encrypt\.EncryptionException'
    - 'is invalid because .{0,200}(?:Controller Service|is required)'
    - 'Proposed (?:Authorizer|Flow) is not inheritable'
    - 'is not known to this NiFi instance'
    - 'The request contained an invalid host header'
  label: NiFi flow or component invalid
  explanation: The node's flow, extensions or key differ from the cluster's, or a component is not validly configured.
  rerun: will_fail
  owner: platform
  next:
    - Compare the NARs, nifi.sensitive.props.key and controller services with a healthy node's.
    - If only the flow differs, back up flow.json.gz or flow.xml.gz and let the node inherit the cluster's.
  warning: Replacing a flow drops data queued in connections that the new flow lacks.
  examples:
    - 'UninheritableFlowException: Failed to connect node to cluster because local flow is different than cluster flow.'

- id: nifi-denied
  class: auth
  strength: likely
  match:
    - 'Untrusted proxy \S'
    - 'UntrustedProxyException'
    - 'does not have permission to access the requested resource'
    - 'Unknown user with identity'
  label: NiFi identity not authorised
  explanation: The user or node has no policy for this action.
  rerun: will_fail
  owner: platform
  values:
    principal: '(?:identity[ \[]''?|Untrusted proxy )([^''\]\n]{1,120})'
  next:
    - Compare the identity in nifi-user.log with the policies, character for character.
    - Give nodes the policy to proxy user requests.
  examples:
    - 'Authentication Failed: Untrusted proxy CN=nifi02, OU=NIFI'

- id: nifi-bad-record
  class: data
  strength: likely
  match:
    - 'MalformedRecordException'
    - 'IllegalTypeConversionException'
    - 'SchemaValidationException'
    - 'nifi\.schema\.access\.SchemaNotFoundException'
    - 'did not have valid JSON content'
  label: NiFi record does not parse
  explanation: A FlowFile's content does not match the reader's schema.
  rerun: will_fail
  owner: supplier
  values:
    column: 'for field (\w+)'
  next:
    - View the FlowFile in the failure queue and compare it with the schema.
    - Fix the source or the schema, then replay it.
  examples:
    - 'IllegalTypeConversionException: Cannot convert value [abc] of type class java.lang.String to Integer for field quantity'

- id: nifi-session-bug
  class: code
  strength: likely
  match:
    - 'FlowFileHandlingException'
    - 'transfer relationship not specified'
    - 'javax\.script\.ScriptException'
  label: Processor mishandled a FlowFile
  explanation: A script or custom processor threw, or did not transfer or remove a FlowFile.
  rerun: will_fail
  owner: job
  next:
    - Open the script at the line given.
    - Make every path transfer or remove the newest version of each FlowFile.
  examples:
    - 'org.apache.nifi.processor.exception.FlowFileHandlingException: StandardFlowFileRecord[uuid=1] transfer relationship not specified'

- id: nifi-remote-silent
  role: symptom
  class: network
  strength: hint
  match:
    - 'Unable to communicate with remote (?:NiFi|instance)'
    - 'Unable to refresh remote group(?:''s)? peers'
  label: Remote NiFi not reachable
  explanation: Site-to-site could not reach the other cluster.
  rerun: may_help
  owner: platform
  remote: true
  next:
    - Check that the other cluster is up, and that its nifi.remote.input host and port can be reached from here.
  examples:
    - 'Unable to refresh remote group peers due to: Unable to communicate with remote NiFi cluster'
