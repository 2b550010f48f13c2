# Rules about wording, for messages that no platform's file lists. Each is also the card for its class, which the
# families of codes and names and the likeness guess use.

- id: general-memory
  class: oom
  fallback: true
  match:
    - 'out[ _-]?of[ _-]?(?:\w+ )?memory(?!Error=)'
    - '(?:insufficient|not enough|low on|ran low on|exhausted|no more|lack of)(?: \w+){0,2} (?:memory|heap|RAM)\b'
    - 'memory.{0,50}(?:exceed|exhaust|pressure|too (?:high|low|small)|limit (?:was |is |has been )?(?:reached|hit))'
    - '(?:exceed|reach|over|beyond)\w*[\w ]{0,50}\bmemory'
    - '(?:cannot|can.t|could ?n.t|unable to|failed to|failure to) (?:allocate|reserve|acquire|get).{0,50}(?:memory|bytes|[KMG]i?B\b|heap|buffer)'
    - '\bOOM'
  unless: '-XX:'
  label: Out of memory
  explanation: A process needed more memory than it could get.
  rerun: will_fail
  next:
    - Compare the process's memory limit with its peak use, and check whether the input has grown.
    - Look in the host's kernel log for a memory kill.
  examples: ['ERROR planner: query exceeded its memory budget', 'fatal: unable to allocate 4096 MB for the sort']

- id: general-cpu
  class: cpu
  fallback: true
  match:
    - '\bCPU.{0,40}(?:satur|starv|exhaust|throttl|overload|too high|stuck|(?:9\d|100)(?:\.\d+)? ?%)'
    - '(?:high|excessive|heavy) (?:CPU|system load|load average)'
    - 'thread starvation'
  label: CPU saturated
  explanation: The host or process had too little processor time for its work.
  rerun: may_help
  next: [Run top on the host to see what holds the processors, and whether a new workload started.]
  examples: ['WARN monitor: CPU saturated for 300 s']

- id: general-disk
  class: disk
  fallback: true
  match:
    - '(?:no|not enough|insufficient|out of|low on|lack of|ran out of)(?: (?!buffer|heap|swap)\w+){0,2} (?:space|disk|storage|inodes)\b'
    - '\b(?:disk|volume|file ?system|storage|tablespace|partition|drive|device)s?\b.{0,40}\b(?:full\b|exhausted)'
    - 'disk[ _]?(?:full|error|pressure)'
  label: Storage full or failing
  explanation: A volume is out of space, or cannot be read or written.
  rerun: will_fail
  owner: platform
  next: ['Run df -h and df -i on the host, and look in its kernel log for I/O errors.']
  warning: Do not delete database, journal or block files to free space.
  examples: ['ERROR writer: volume /data/3 is full', 'upload failed: insufficient free space']

- id: general-network
  class: network
  fallback: true
  match:
    - '(?:cannot|can.t|could ?n.t|unable to|failed to|failure to) (?:resolve|look ?up) (?:the )?(?:host|address|name|server|dns|endpoint)'
    - 'connect(?:ion|ing)?\b(?: attempt)?.{0,60}timed? ?out'
    - 'connection (?:was |has been )?(?:reset|dropped)'
    - '(?:timed? ?out).{0,30}(?:connecting|to connect|establishing)|(?:dial|i/o|handshake|socket) ?time(?:d )?out'
  unless: '\bpool\b'
  remote: true
  label: Network trouble
  explanation: One host could not reach or stay connected to another.
  rerun: may_help
  owner: platform
  next: ['From the host that logged this, test the name and the port: getent hosts NAME, then nc -vz NAME PORT.']
  examples: ['ERROR sync: connection to store-3:9000 timed out', 'fatal: could not resolve host repo.internal']

- id: general-service-down
  class: service_down
  fallback: true
  match:
    - '\b(?:server|service|node|broker|instance|cluster|database|host|master|leader|daemon|endpoint|backend|worker|agent|runtime)s?\b.{0,50}\b(?:is|are|was|were|went|has been|marked(?: as)?) (?:currently |temporarily |now )?(?:down|offline|dead|stopped|unavailable|not (?:running|available|online|up|started|ready)|shut ?down|shutting down|preempted|lost)'
    - '\bno (?:\w+ )?(?:live|alive|active|available|healthy|running) (?:\w+ )?(?:node|server|broker|host|instance|replica|master|leader|upstream|worker|endpoint)'
    - '\bno (?:\w+ )?(?:leader|quorum)\b|lost quorum'
    - 'service ?(?:is )?(?:temporarily )?unavailable|bad gateway'
    - '(?:connection|actively) refused'
    - 'preempt(?:ed|ion)'
  remote: true
  label: A needed service is down
  explanation: Something that this process depends on is stopped or not answering.
  rerun: may_help
  owner: platform
  next: [Check that the service named in the line is running, and read its own log for why it stopped.]
  examples: ['ERROR client: the catalog service is currently unavailable', 'error: no healthy upstream']

- id: general-auth
  class: auth
  fallback: true
  match:
    - '(?:access|permission|login|logon|authori[sz]ation)s?(?: is| was)?[ _]?(?:denied|refused|failed|failure|rejected)'
    - '(?:authenticat\w+|\bauth)[ _]?(?:\w+ )?(?:failed|failure|error|required|exception)|(?:failed|unable) to (?:authenticate|log ?in|sign in)'
    - 'unauthori[sz]ed|unauthenticated|not (?:authori[sz]ed|authenticated|permitted)|(?<!" is )forbidden'
    - '(?:invalid|bad|wrong|incorrect|expired|revoked|missing|no valid)[ _](?:\w+ ){0,2}?(?:credential|password|secret|api[ _]key|access[ _](?:key|token)|ticket|certificate|grant)'
    - '\b(?:token|credential|password|certificate|secret|ticket|account)s?\b.{0,50}(?:expired|revoked|is locked|disabled|not valid|is invalid)'
    - '(?:insufficient|lacks?|missing|does not have|doesn.t have|has no|no) (?:[\w.:]+ ){0,4}(?:privilege|permission|access to|rights)'
    - 'certificate.{0,40}(?:verif|untrusted|unknown authority|self.signed)'
  label: Access refused
  explanation: The credentials were not accepted, or lack a right that the work needs.
  rerun: will_fail
  next: ['Check which identity was used, whether its secret or ticket has expired, and what it has been granted.']
  examples: ['ERROR export: user loader lacks the WRITE privilege', 'error: the session token has expired']

- id: general-quota
  class: quota
  fallback: true
  match:
    - 'quota.{0,60}(?:exceed|exhaust|reach|insufficient)|(?:exceed|exhaust|reach|insufficient|over|out of)\w*.{0,60}quota'
    - 'rate[ _-]?(?:limit|exceeded)|throttl(?:ed|ing)|slow ?down\b'
    - 'too many (?:\w+ )?(?:request|connection|session|client|file|process|thread|job|quer|task|concurrent|cursor|user|call)'
    - '(?:max(?:imum)?|limit).{0,40}(?:connections|sessions|processes|concurren\w+|requests|threads|jobs|queries|clients).{0,40}(?:exceed|reach)'
    - '(?:exceed|reach)\w*.{0,40}(?:max(?:imum)?|limit|allowed).{0,40}(?:connections|sessions|processes|concurren\w+|requests|threads|jobs|queries|clients|number of)'
    - '\b(?:pool|queue|slots?|capacity)\b.{0,40}(?:exhausted|is full|depleted|exceeded|limit)'
    - '(?:insufficient|no (?:more|available|free)|not enough) (?:\w+ )?(?:capacity|slots|connections|resources)'
    - 'limit (?:exceeded|reached)'
  unless: 'memory|retr(?:y|ies) (?:limit|count)|time limit'
  label: A limit was reached
  explanation: The work ran into a rate limit, a quota or a pool that was used up.
  rerun: may_help
  next: ['Find what else uses the same limit, then lower the concurrency or have the limit raised.']
  examples: ['ERROR api: too many concurrent exports', 'error: worker pool is exhausted']

- id: general-lock
  class: db_lock
  fallback: true
  match:
    - 'dead ?lock'
    - '\b(?:lock|lease|mutex)s?\b.{0,40}(?:time(?:d )?out|held by|not (?:be )?(?:acquired|obtained|available|granted)|conflict|contention|already)'
    - '(?:write|commit|transaction|update|serialization) conflict'
  label: Lock or write conflict
  explanation: Two pieces of work wanted the same data at once, and this one lost or gave up waiting.
  rerun: may_help
  next: [Find what holds the lock or wrote at the same time, and keep the two apart.]
  examples: ['ERROR store: the table lock is held by job 7', 'commit failed: write conflict']

- id: general-data
  class: data
  fallback: true
  match:
    - '(?:value|string|data|text|length)\b.{0,60}(?:too long|longer than|exceeds (?:the )?(?:max|column|length))'
    - '(?:malformed|corrupt(?:ed)?|invalid|bad|unparse?able|truncated|unexpected end of) (?:\w+ )?(?:record|row|input|data|file|json|csv|xml|utf|byte|date|timestamp|number|message|header|footer|character)s?\b'
    - 'schema.{0,50}(?:mismatch|incompatib|not match|changed|differ|conflict)|(?:incompatible|mismatched) (?:\w+ )?(?:schema|type|column)'
    - '\b(?:column|field)s?\b.{0,60}(?:not found|missing|does ?n.t exist|does not exist|not match|mismatch|cannot be null|too (?:long|large))'
    - '(?:missing|unknown|no such|unexpected|extra|too (?:many|few)|more|fewer) (?:required )?(?:column|field)'
    - '(?:cannot|can.t|could ?n.t|unable to|failed to|error) (?:be )?(?:pars|convert|cast|decod|deseriali[sz])'
    - '(?:constraint|unique|foreign key|not.null).{0,40}(?:violat|fail)|violat\w+.{0,40}constraint|duplicate (?:key|entry|row)'
    - '\b(?:input|source|partition|table|dataset|file|(?<!network )path|blob|object)s?\b.{0,80}(?:not found|does not exist|doesn.t exist|is (?:empty|missing)|not arrived)'
    - 'out of range for|numeric overflow|would be truncated'
  label: Bad or missing input
  explanation: The data is not there, or is not in the shape that the job expects.
  rerun: will_fail
  owner: supplier
  next: [Look at the input that the line names, and ask its supplier what changed.]
  examples: ['ERROR loader: malformed record at offset 8812', 'error: column region_id not found in the feed']

- id: general-config
  class: config
  fallback: true
  match:
    - '(?:invalid|unknown|unrecogni[sz]ed|unsupported|missing|bad|illegal|incorrect|required) (?:\w+ ){0,2}?(?:config|setting|propert|option|parameter|flag|environment variable|version|driver|plugin|dependency)'
    - '\b(?:config\w*|setting|property|option|parameter|variable)\b.{0,70}(?:not (?:set|defined|found|specified|valid|supported)|is (?:missing|required|invalid)|must be)'
    - 'misconfigur|not (?:properly |correctly )?configured|configuration (?:error|exception|problem)'
    - 'version.{0,40}(?:mismatch|incompatib|not (?:supported|compatible)|too (?:old|new)|conflict)|incompatible.{0,40}version|requires.{0,40}version'
    - '\b(?:module|library|package|plugin|driver|class|jar|executable|command|provider)\b.{0,60}(?:not (?:be )?(?:found|installed|loaded)|is missing)'
    - '(?:cannot|can.t|could ?n.t|unable to|failed to) (?:find|load|locate|import) (?:\w+ ){0,2}(?:module|library|package|plugin|driver|class|jar)\b'
  label: Wrong setting or missing dependency
  explanation: A setting, a library or a version is not what the program needs.
  rerun: will_fail
  next: [Compare the settings and installed versions with those of the last good run.]
  examples: ['FATAL main: unknown option --shards', 'error: plugin avro could not be loaded']

- id: general-code
  class: code
  fallback: true
  strength: hint
  match:
    - 'null ?(?:pointer|reference)|nil pointer'
    - 'index.{0,20}out of (?:range|bounds)'
    - 'assert(?:ion)? ?(?:failed|error|failure)'
    - 'syntax error|divi(?:de|sion) by zero|segmentation fault|stack overflow'
    - 'undefined (?:variable|method|function)|is not (?:defined|a function)'
  label: A bug in the program
  explanation: The program did something that its own code should have prevented.
  rerun: will_fail
  owner: job
  next: ['Give the stack trace to the job''s author, and check what was deployed last.']
  examples: ['panic: runtime error: index out of range [3]']
