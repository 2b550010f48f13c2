- id: jvm-heap-space
  class: oom
  strength: certain
  match:
    - 'OutOfMemoryError:? Java heap space'
    - 'OutOfMemoryError: Requested array size exceeds VM limit'
    - 'OutOfMemoryError: Required array (?:length|size)'
    - 'OutOfMemoryError: Overflow: String length'
    - 'Error: Java heap space'
  label: Java heap exhausted
  explanation: The JVM needed more heap than it was given.
  rerun: will_fail
  owner: job
  next:
    - Raise {heap|the heap (-Xmx) of the process that logged this}.
    - Look for one oversized partition, broadcast or collect in the step that failed.
  examples:
    - 'java.lang.OutOfMemoryError: Java heap space'
    - 'java.lang.OutOfMemoryError: Requested array size exceeds VM limit'
    - 'Diagnostics report from attempt_1700000000000_0004_m_000001_0: Error: Java heap space'

- id: jvm-gc-overhead
  class: oom
  strength: certain
  match:
    - 'GC overhead limit exceeded'
  label: Heap full, collector thrashing
  explanation: The heap is so full that the JVM spends nearly all its time collecting garbage.
  rerun: will_fail
  owner: job
  next:
    - Raise the heap of the process that logged this, or give each task less data.
    - If a long-running service fills up again, take a heap dump (jmap -dump:live,format=b,file=heap.hprof PID).
  warning: -XX:-UseGCOverheadLimit only hides the message; the process then stalls or fails with a heap error.
  examples:
    - 'java.lang.OutOfMemoryError: GC overhead limit exceeded'

- id: jvm-metaspace
  class: oom
  strength: certain
  match:
    - 'OutOfMemoryError:? (?:Metaspace|PermGen space|Compressed class space)'
    - 'Out of space in CodeCache'
  label: Class metadata space exhausted
  explanation: The JVM has no room for more classes or compiled code. In a long-running process this is usually a class
    loader leak.
  next:
    - Raise -XX:MaxMetaspaceSize (MaxPermSize on Java 7, ReservedCodeCacheSize for the code cache) and restart.
    - Watch jstat -class PID for growth as jobs or UDF jars are loaded.
  warning: If class loaders leak, a restart or a higher limit only postpones the failure.
  examples:
    - 'java.lang.OutOfMemoryError: Metaspace'
    - 'java.lang.OutOfMemoryError: PermGen space'

- id: jvm-direct-memory
  class: oom
  strength: certain
  match:
    - 'OutOfMemoryError:? Direct buffer memory'
    - 'Cannot reserve \d+ bytes of direct buffer memory'
    - 'OutOfDirectMemoryError'
    - 'failed to allocate \d+ byte\(s\) of direct memory'
    - 'arrow\.memory\.OutOfMemoryException'
    - 'flink\.runtime\.memory\.Memory(?:Allocation|Reservation)Exception'
  label: Direct memory exhausted
  explanation: Off-heap buffers, used for network and columnar I/O, reached their limit. The heap may be fine.
  values:
    used: '\(used: (\d+)'
    limit: '(?:, max|, limit): (\d+)\)'
  next:
    - Raise -XX:MaxDirectMemorySize, and the container's memory overhead with it.
    - Reduce the data in flight with smaller shuffle blocks, batches or fetch sizes.
  examples:
    - 'java.lang.OutOfMemoryError: Direct buffer memory'
    - 'io.netty.util.internal.OutOfDirectMemoryError: failed to allocate 16777216 byte(s) of direct memory (used: 2130706432, max: 2147483648)'

- id: jvm-native-memory
  class: oom
  strength: certain
  match:
    - 'insufficient memory for the Java Runtime Environment'
    - 'Native memory allocation \(\w+\) failed'
    - 'os::commit_memory\(.{0,80}failed'
    - 'Could not reserve enough space for .{0,20}object heap'
    - 'OutOfMemoryError: .{0,60}Out of swap space'
  label: Host refused the JVM memory
  explanation: The operating system could not supply the memory that the JVM asked for.
  owner: platform
  next:
    - Compare free -m and the container limit with the sum of the heaps on the host.
    - Lower -Xms and -Xmx or move a process elsewhere; hs_err_pid*.log shows the memory at the time.
  examples:
    - '# There is insufficient memory for the Java Runtime Environment to continue.'
    - 'Could not reserve enough space for 8388608KB object heap'

- id: jvm-out-of-memory
  class: oom
  strength: likely
  match:
    - 'java\.lang\.OutOfMemoryError\b'
    - 'Halting due to Out Of Memory Error'
    - 'Aborting due to java\.lang\.OutOfMemory'
    - 'Dumping heap to \S{1,200}'
    - 'Executing /bin/sh -c "kill'
  unless:
    - 'unable to create (?:new )?native thread'
    - 'OutOfMemoryError: Map failed'
  label: JVM out of memory
  explanation: The JVM ran out of memory, and this line does not say which kind.
  next:
    - Read the process's stdout for the kind of memory that ran out.
    - Open the heap dump if one was written, then raise the limit or shrink the largest allocation.
  examples:
    - 'java.lang.OutOfMemoryError: null'
    - 'Halting due to Out Of Memory Error...'

- id: jvm-native-thread
  class: quota
  strength: certain
  match:
    - 'unable to create (?:new )?native thread'
    - 'pthread_create failed \(EAGAIN\)'
    - 'Cannot create (?:worker )?GC thread'
  label: Thread limit reached
  explanation: The operating system refused another thread. Despite the error's name, this is usually a process limit or
    a thread leak, not the heap.
  owner: platform
  next:
    - Compare ps -eLf | wc -l with Max processes in /proc/PID/limits and the cgroup's pids.max.
    - Run jstack PID to find a pool that keeps growing; if there is none, check free memory on the host.
  warning: A larger heap leaves less room for thread stacks and can make this worse.
  examples:
    - 'java.lang.OutOfMemoryError: unable to create new native thread'
    - 'java.lang.OutOfMemoryError: unable to create native thread: possibly out of memory or process/resource limits reached'

- id: jvm-map-failed
  class: quota
  strength: plausible
  match:
    - 'OutOfMemoryError: Map failed'
    - 'IOException: Map failed'
  label: Memory map limit reached
  explanation: The JVM could not map another file, usually because it holds vm.max_map_count mappings already.
  owner: platform
  next:
    - Compare wc -l /proc/PID/maps with sysctl vm.max_map_count, and check ulimit -v.
    - Raise the limit, or reduce the number of segments and index files.
  examples:
    - 'Caused by: java.lang.OutOfMemoryError: Map failed'

- id: jvm-long-gc-pause
  class: oom
  strength: likely
  match:
    - 'Detected pause in JVM or host machine.{0,60}approximately [1-9]\d{4,}ms\s{1,4}GC pool'
    - 'We slept \d{5,}ms instead of'
    - '\[Full GC\b.{0,300}[ =][1-9]\d{1,3}\.\d+ secs\]'
    - 'Pause Full\b.{0,120} [1-9]\d{4,}\.\d+ms'
  unless:
    - 'No GCs detected'
  label: Long garbage collection pause
  explanation: The process froze for ten seconds or more, most likely collecting a heap that is too small. Peers may
    have declared it dead.
  owner: platform
  values:
    pause: '(?:approximately|slept) (\d+ms)'
  next:
    - Check in the GC log how much heap is still used after each full collection.
    - Raise the heap or reduce what the process holds, and make sure that the host is not swapping.
  examples:
    - 'WARN util.Sleeper: We slept 61200ms instead of 3000ms, this is likely due to a long garbage collecting pause'
    - "Detected pause in JVM or host machine (eg GC): pause of approximately 41233ms\nGC pool 'G1 Old Generation' had collection(s)"

- id: jvm-gc-pressure
  class: oom
  strength: hint
  match:
    - '\[Full GC \((?:Allocation Failure|Ergonomics)\)'
    - 'Pause Full \((?:Allocation Failure|Ergonomics|G1 )'
    - 'concurrent mode failure'
    - 'to-space (?:exhausted|overflow)'
    - 'Retried waiting for GCLocker too often'
  unless:
    - 'No GCs detected'
  label: Garbage collection pressure
  explanation: The collector is pausing the process. This matters when the pauses repeat or grow.
  next:
    - Check how often the pauses come and how much heap they free (jstat -gcutil PID 1000).
    - Raise the heap if the old generation stays nearly full.
  examples:
    - '[Full GC (Ergonomics) 4019000K->4001200K(4096000K), 6.21 secs]'
    - '[Full GC (Allocation Failure)  8186M->8180M(8192M), 2.1 secs]'

- id: jvm-host-pause
  class: cpu
  strength: hint
  match:
    - 'No GCs detected'
  label: Process stalled without GC
  explanation: The JVM stood still although it was not collecting, so the host did not schedule it.
  owner: platform
  next:
    - Check load, CPU steal, swap and I/O wait at that time (sar -q, sar -u, sar -W).
    - Look for cgroup throttling, a VM migration or transparent huge page compaction.
  examples:
    - 'Detected pause in JVM or host machine (eg GC): pause of approximately 15320ms No GCs detected'

- id: jvm-class-missing
  class: config
  strength: likely
  match:
    - 'ClassNotFoundException'
    - 'NoClassDefFoundError(?!: Could not initialize)'
    - 'Could not find or load main class'
    - 'No suitable driver'
    - 'Cannot load (?:JDBC )?driver class'
    - 'ServiceConfigurationError'
    - 'Unable to access jarfile'
    - 'Invalid or corrupt jarfile'
  label: Class missing from classpath
  explanation: A class that the program needs is not on this process's classpath.
  rerun: will_fail
  owner: job
  values:
    class: '(?:ClassNotFoundException|NoClassDefFoundError|main class):? (?:Class )?([\w$]+[./][\w./$]+)'
  next:
    - Find the jar that holds {class|the class} and ship it to every process that needs it (--jars, --packages, the service's
      lib folder).
    - Check for a dependency marked provided, or one dropped in the last release.
  examples:
    - 'java.lang.ClassNotFoundException: com.example.etl.Loader'
    - 'java.lang.NoClassDefFoundError: org/example/Codec'
    - 'java.sql.SQLException: No suitable driver found for jdbc:postgresql://db01/sales'

- id: jvm-library-mismatch
  class: config
  strength: certain
  match:
    - 'NoSuchMethodError'
    - 'NoSuchFieldError'
    - 'AbstractMethodError'
    - 'IncompatibleClassChangeError'
    - 'java\.lang\.(?:VerifyError|LinkageError|IllegalAccessError|ClassFormatError)'
    - 'local class incompatible: stream classdesc'
    - 'Incompatible Jackson version'
    - 'requires Jackson Databind version'
    - 'cannot assign instance of \S{0,120}(?:SerializedLambda|SerializationProxy)'
    - 'signer information does not match'
    - 'Invalid signature file digest for Manifest'
    - 'SecurityException: (?:Prohibited package name|sealing violation)'
  label: Library versions do not match
  explanation: The code was built against one version of a library and is running with another.
  rerun: will_fail
  owner: job
  values:
    symbol: 'NoSuch(?:Method|Field)Error: ''?([^\n'']{1,160})'
  next:
    - Find which jar supplies the class at run time (-verbose:class) and compare it with the build's dependency tree.
    - Build for the cluster's Spark, Scala and Hadoop versions, or shade the library that conflicts.
  examples:
    - 'java.lang.NoSuchMethodError: com.google.common.base.Preconditions.checkArgument(ZLjava/lang/String;)V'
    - 'java.io.InvalidClassException: org.example.Row; local class incompatible: stream classdesc serialVersionUID = 1, local class serialVersionUID = 2'

- id: jvm-java-version
  class: config
  strength: certain
  match:
    - 'UnsupportedClassVersionError'
    - 'Unsupported (?:major\.minor|class file major) version'
    - 'InaccessibleObjectException'
    - 'does not (?:export|"opens) \S{1,80} to unnamed module'
    - 'Unrecognized VM option'
    - 'Invalid (?:maximum|initial) heap size'
    - 'Initial heap size set to a larger value than the maximum'
    - 'JAVA_HOME is not (?:set|defined correctly)'
  label: Wrong Java version or options
  explanation: The Java runtime, or the options passed to it, do not suit this program.
  rerun: will_fail
  next:
    - Compare java -version and JAVA_HOME on that host with what the program supports (class version 52 is Java 8, 55 is
      11, 61 is 17).
    - Correct the option named, or add the --add-opens flags that newer runtimes need.
  examples:
    - 'java.lang.UnsupportedClassVersionError: com/example/Main has been compiled by a more recent version of the Java Runtime'
    - 'Unrecognized VM option ''UseConcMarkSweepGC'''

- id: jvm-native-library
  class: config
  strength: likely
  match:
    - 'UnsatisfiedLinkError'
    - 'native (?:snappy|lz4|zstandard|lzo) library not available'
    - 'native-lzo library not available'
    - 'Compression codec \S{1,120} (?:was )?not found'
  unless:
    - 'Failed to load native-hadoop with error'
  label: Native library cannot load
  explanation: A native library or codec is missing, built for another system, or unpacked where it cannot run.
  rerun: will_fail
  owner: platform
  next:
    - Run hadoop checknative -a or ldd on the library, and check java.library.path.
    - If the temporary folder is mounted noexec, point java.io.tmpdir elsewhere.
  examples:
    - 'java.lang.UnsatisfiedLinkError: no snappyjava in java.library.path'

- id: jvm-class-init
  role: symptom
  class: config
  strength: hint
  match:
    - 'NoClassDefFoundError: Could not initialize class'
    - 'ExceptionInInitializerError'
  label: Class failed to initialise
  explanation: A static initialiser threw. Only the first failure in the process shows why.
  next:
    - Find the first ExceptionInInitializerError in this process's log and read its cause.
    - Check the settings and libraries that the class reads when it loads.
  examples:
    - 'java.lang.NoClassDefFoundError: Could not initialize class com.example.Settings$'

- id: jvm-tls-trust
  class: auth
  strength: certain
  match:
    - 'PKIX path (?:building|validation) failed'
    - 'unable to find valid certification path'
    - 'Certificate(?:Expired|NotYetValid|Revoked)Exception'
    - 'No trusted certificate found'
    - 'No subject alternative (?:DNS )?names? (?:matching|present)'
    - 'CertificateException: No name matching'
    - 'Certificate for <.{1,120}> doesn''t match'
    - 'Received fatal alert: (?:bad_certificate|certificate_\w+|unknown_ca)'
    - 'SSLHandshakeException: (?:null cert chain|Empty (?:client|server) certificate chain)'
    - 'SSLPeerUnverifiedException'
  label: TLS certificate not trusted
  explanation: 'One side rejected the other''s certificate: it has expired, names another host, or comes from an
    authority that is not in the truststore.'
  rerun: will_fail
  owner: platform
  values:
    expired: 'NotAfter: ([^\n]{10,40})'
  next:
    - Check the dates, names and chain with openssl s_client -connect HOST:PORT -showcerts.
    - Renew the certificate or import its authority with keytool -importcert, then restart the client.
  warning: Turning verification off exposes credentials and data to interception.
  examples:
    - 'javax.net.ssl.SSLHandshakeException: PKIX path building failed: unable to find valid certification path to requested target'
    - 'java.security.cert.CertificateExpiredException: NotAfter: Mon Mar 04 10:00:00 UTC 2024'

- id: jvm-keystore
  class: auth
  strength: plausible
  match:
    - 'Keystore was tampered with'
    - 'keystore password was incorrect'
    - 'UnrecoverableKeyException'
    - 'Invalid keystore format'
    - 'trustAnchors parameter must be non-empty'
  label: Keystore cannot be opened
  explanation: The keystore or truststore is empty, of another type, or has a different password.
  rerun: will_fail
  owner: platform
  next:
    - Open it with keytool -list -keystore FILE, using the password in the service's settings.
    - Correct the path, type or password and restart.
  examples:
    - 'java.io.IOException: Keystore was tampered with, or password was incorrect'

- id: jvm-tls-protocol
  class: config
  strength: plausible
  match:
    - 'Received fatal alert: (?:protocol_version|handshake_failure|insufficient_security)'
    - 'No appropriate protocol \(protocol is disabled'
    - 'no cipher suites in common'
    - 'Unrecognized SSL message'
    - 'NotSslRecordException'
    - 'protocol version TLS\S{1,6} is not accepted by client'
  label: TLS settings do not agree
  explanation: The two sides share no TLS version or cipher, or one speaks plain text to a TLS port.
  rerun: will_fail
  owner: platform
  next:
    - Check that the port and scheme match the server's TLS setting.
    - Compare openssl s_client's result with jdk.tls.disabledAlgorithms in java.security.
  examples:
    - 'javax.net.ssl.SSLException: Unsupported or unrecognized SSL message'
    - 'javax.net.ssl.SSLHandshakeException: Received fatal alert: protocol_version'

- id: jvm-unknown-host
  class: network
  strength: plausible
  match:
    - 'UnknownHostException'
    - 'UnresolvedAddressException'
  unless:
    - 'UnknownHostException: (?:nameservice[\w-]{0,20}|ns\d{1,2}|(?:my|ha|hdfs)-?cluster)\s{0,2}$'
  label: Host name does not resolve
  explanation: A host name could not be resolved. If it is an HDFS nameservice, the client lacks the cluster's
    hdfs-site.xml.
  owner: platform
  values:
    name: 'UnknownHostException: (?!Invalid host|java\.)([\w.-]+)'
  next:
    - Run getent hosts {name|NAME} on the host that logged this.
    - Check the spelling, /etc/resolv.conf and /etc/hosts.
  examples:
    - 'java.net.UnknownHostException: db01.example.com: Name or service not known'

- id: jvm-connect-refused
  class: service_down
  strength: plausible
  match:
    - 'ConnectException: .{0,200}Connection refused'
    - 'HttpHostConnectException: .{0,200}refused'
    - 'Connection to \S{1,200} refused\. Check that the hostname'
  label: Nothing listening at the address
  explanation: The host answered but nothing listens on that port, so the service is stopped or restarting.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: '(?:Call From \S+ to |Connection refused: (?:no further information: )?/?|Connect(?:ion)? to )([\w.-]+)[:/]'
    port: '(?:Call From \S+ to |Connection refused: |Connect(?:ion)? to )\S{1,160}:(\d+)'
  next:
    - Check the service on {host|the target host} (ss -ltnp sport = :{port|PORT}) and read the end of its log.
    - If it is running, compare its bind address and port with the client's settings.
  examples:
    - 'java.net.ConnectException: Call From edge01/10.0.0.5 to master01:8020 failed on connection exception: java.net.ConnectException: Connection refused'
    - 'io.netty.channel.AbstractChannel$AnnotatedConnectException: Connection refused: worker03/10.0.0.13:7337'

- id: jvm-unreachable
  class: network
  strength: likely
  match:
    - 'NoRouteToHostException'
    - 'ConnectTimeoutException'
    - 'SocketTimeoutException: connect timed out'
    - 'ConnectException: (?:Connection|Operation) timed out'
    - '(?:Socket|Connect)Exception: (?:Network is unreachable|Host is down)'
  label: Host cannot be reached
  explanation: 'Packets to the other host get no answer: a route, a firewall or the host itself is down.'
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: '(?:from\s+\S+ to |remote=|timed out: |Connect to )/?([\w.-]+)[:/]'
  next:
    - Test the port from the host that logged this (nc -vz HOST PORT), and from another host.
    - Check firewall rules, routes and the network links at both ends.
  examples:
    - 'java.net.NoRouteToHostException: No Route to Host from  worker01/10.0.0.11 to master01:8020 failed on socket timeout exception'
    - 'java.net.SocketTimeoutException: connect timed out'

- id: jvm-connection-broken
  role: symptom
  class: network
  strength: hint
  match:
    - 'SocketTimeoutException'
    - '(?:Socket|IO)Exception: (?:Connection reset|Broken pipe|Connection timed out|Software caused connection abort)'
    - 'NoHttpResponseException'
    - 'Remote host (?:closed connection during|terminated the) handshake'
    - 'Premature end of Content-Length delimited'
    - 'An existing connection was forcibly closed'
  label: Connection broke or stalled
  explanation: The other end closed the connection or stopped answering. It may have died or paused, or the network
    dropped the connection.
  rerun: may_help
  remote: true
  next:
    - Read the other end's log at the same time.
    - If it was healthy, check packet loss and idle timeouts on firewalls and load balancers.
  examples:
    - 'java.net.SocketTimeoutException: Read timed out'
    - 'java.io.IOException: Connection reset by peer'

- id: jvm-bind
  class: config
  strength: likely
  match:
    - 'BindException: .{0,160}(?:Address already in use|Cannot assign requested address|Port in use)'
    - 'Problem binding to \['
    - 'BindException: Port in use'
  unless:
    - 'Attempting port \d+'
    - 'FAILED (?:org\.\S{1,80})?(?:SelectChannelConnector|ServerConnector|Server)@'
  label: Port cannot be bound
  explanation: Another process holds the port, or the address does not belong to this host.
  rerun: will_fail
  owner: platform
  values:
    address: 'binding to \[([^\]]+)\]'
  next:
    - Find the holder with ss -ltnp; it is often an old copy of the same service.
    - Check the bind address against ip addr and /etc/hosts.
  examples:
    - 'java.net.BindException: Problem binding to [0.0.0.0:9866] java.net.BindException: Address already in use'

- id: jvm-pool-exhausted
  class: quota
  strength: likely
  match:
    - 'Connection is not available, request timed out after'
    - 'Timeout waiting for connection from pool'
    - 'Timeout waiting for idle object'
    - 'Cannot get a connection, pool (?:exhausted|error)'
    - 'PoolExhaustedException'
    - 'A client timed out while waiting to acquire a resource'
    - 'RejectedExecutionException: .{0,300}\[Running, pool size'
  unless:
    - 'Connection refused|Communications link failure|UnknownHostException|authentication failed'
  label: Connection pool exhausted
  explanation: No pooled connection came free in time. Callers are holding or leaking them.
  rerun: may_help
  next:
    - Look for slow calls and for connections that are never closed.
    - Raise the pool's size only if the server can take more.
  examples:
    - 'java.sql.SQLTransientConnectionException: HikariPool-1 - Connection is not available, request timed out after 30000ms.'

- id: jvm-runtime-exception
  class: code
  strength: hint
  match:
    - 'NullPointerException'
    - 'IndexOutOfBoundsException'
    - 'ClassCastException'
    - 'ConcurrentModificationException'
    - 'ArithmeticException'
    - 'NegativeArraySizeException'
    - 'NoSuchElementException'
    - 'scala\.(?:MatchError|NotImplementedError)'
    - 'java\.lang\.(?:AssertionError|UnsupportedOperationException)'
    - 'Comparison method violates its general contract'
    - 'IllegalMonitorStateException'
    - 'IllegalFormatConversionException'
    - 'PatternSyntaxException'
  label: Unhandled exception in code
  explanation: The program met a case that it does not handle. This can also follow from an earlier failure.
  rerun: will_fail
  owner: job
  values:
    exception: '\b(\w+(?:Exception|Error))\b'
  next:
    - Open {code|the first stack frame that belongs to the application}.
    - Check what changed in the code or its input since the last good run.
  examples:
    - 'java.lang.NullPointerException'
    - 'java.util.NoSuchElementException: None.get'
    - 'scala.MatchError: null'

- id: jvm-stack-overflow
  class: code
  strength: plausible
  match:
    - 'StackOverflowError'
    - 'Found (?:one|\d+) Java-level deadlock'
  label: Stack overflow or deadlock
  explanation: The code recursed too deeply, or its threads wait on each other. Very long query plans and regular
    expressions also overflow the stack.
  rerun: will_fail
  owner: job
  next:
    - Find the repeating or blocked frames in the trace.
    - Break up the recursion or plan (checkpoint inside Spark loops); -Xss only buys depth.
  examples:
    - 'java.lang.StackOverflowError'

- id: jvm-bad-value
  class: data
  strength: plausible
  match:
    - 'NumberFormatException: (?:For input string|empty String|Character)'
    - 'DateTimeParseException'
    - 'Unparseable (?:date|number)'
    - 'MalformedInputException'
    - 'Timestamp format must be yyyy'
    - 'JsonParseException'
    - 'JsonEOFException'
    - 'MalformedJsonException'
    - 'UnrecognizedPropertyException'
    - 'MismatchedInputException'
  unless:
    - 'Configuration\.get(?:Int|Long|Float|Double)'
  label: Value cannot be parsed
  explanation: A value does not have the format that the code expects.
  rerun: will_fail
  owner: supplier
  values:
    value: '(?:For input string:|Unparseable date:|Text) ["'']([^"''\n]{1,80})'
  next:
    - Find the record that holds the value; check for a header row, a shifted column or a new format.
    - Have it corrected at the source, or send such records to a reject table.
  examples:
    - 'java.lang.NumberFormatException: For input string: "N/A"'
    - 'java.time.format.DateTimeParseException: Text ''31/02/2024'' could not be parsed at index 0'

- id: jvm-crash
  class: code
  strength: hint
  match:
    - 'A fatal error has been detected by the Java Runtime Environment'
  label: JVM crashed in native code
  explanation: The JVM died on a signal, usually inside a native library.
  next:
    - Read the problematic frame in hs_err_pid*.log.
    - Update the library or JDK that it names; for SIGBUS, check for a full disk under a mapped file.
  examples:
    - '# A fatal error has been detected by the Java Runtime Environment:'

- id: jvm-pause
  role: symptom
  class: oom
  strength: hint
  match:
    - 'Detected pause in JVM or host machine'
  unless:
    - 'No GCs detected'
  label: JVM paused
  explanation: The process stood still. The next line of its log says whether garbage collection was the reason.
  rerun: may_help
  values:
    pause: 'approximately (\d+ms)'
  next:
    - Read the GC log for that time. If it shows no collection, check the host's load and swapping.
  examples:
    - 'Detected pause in JVM or host machine (eg GC): pause of approximately 2233ms'

- id: jvm-launch-options
  role: harmless
  match:
    - '-XX:\+?(?:On|HeapDumpOn|ExitOn|CrashOn)OutOfMemoryError'
  unless:
    - 'java\.lang\.OutOfMemoryError|Executing /bin/sh|^#\s+-XX:OnOutOfMemoryError'
    - 'beyond (?:the )?\S{1,12} memory limit|Dump of the process-tree'
    - 'exit(?:ed)? ?(?:with )?(?:code|status)|\b(?:Killed|Aborted)\b|Exception\b|insufficient memory|Unrecognized VM option'
  label: JVM launch options
  examples:
    - 'exec /bin/bash -c "$JAVA_HOME/bin/java -server -Xmx4096m -XX:OnOutOfMemoryError=''kill %p'' org.example.Main"'

- id: jvm-startup-noise
  role: harmless
  match:
    - 'Unable to load native-hadoop library for your platform'
    - '^SLF4J: Class path contains multiple'
    - '^SLF4J: (?:Found|Actual) binding'
    - '^SLF4J: See http'
    - '^SLF4J: Failed to load class'
    - '^SLF4J: Defaulting to'
    - '^WARNING: (?:An illegal reflective access|Illegal reflective access|All illegal access operations)'
    - '^log4j:WARN (?:No appenders|Please initialize|See http)'
    - 'ignoring option (?:Max)?PermSize'
    - 'Failed to load implementation from: ?(?:com\.github\.fommil|dev\.ludovic)'
    - 'StatusLogger No log4j2? configuration file found'
    - 'Cannot create Hadoop Security Module because'
  unless:
    - 'Exception\b|\wError\b'
  label: Routine start-up warning
  examples:
    - 'WARN NativeCodeLoader: Unable to load native-hadoop library for your platform... using builtin-java classes where applicable'
    - 'SLF4J: Class path contains multiple SLF4J bindings.'
