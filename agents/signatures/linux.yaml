- id: linux-no-space
  class: disk
  strength: certain
  match:
    - 'No space left on device'
    - '\bENOSPC\b'
    - '\[Errno 28\]'
    - 'not enough space on the disk'
    - 'Linux[\w-]{0,10} Error: 28\b'
    - '\berrno[:=] ?28\b'
    - 'Auf dem Gerät ist kein Speicherplatz'
    - 'Aucun espace disponible sur le p'
    - 'No queda espacio en el dispositivo'
    - '设备上没有空间'
    - 'ext4_dx_add_entry.{0,80}index full'
    - '磁盘空间不足'
    - 'На устройстве не осталось свободного места'
    - 'Não há espaço disponível no dispositivo'
    - 'Spazio esaurito sul device'
    - 'デバイスに空き領域がありません'
    - 'No queda espacio en el disco'
  unless:
    - 'inotify'
    - 'number of file watchers'
    - 'semget\(|shmget\(|resize shared memory segment'
    - '(?:sem|shm)get failed'
    - 'ORA-0*(?:27154|27102|27125)\b'
    - 'could not create (?:semaphores|shared memory segment)'
  label: No space left on device
  explanation: A volume ran out of blocks or inodes, so writes to it fail.
  rerun: will_fail
  owner: platform
  values:
    path: '(?<![^\s''"=(])([^\s:''"=(]{0,200}/[^\s:''"]{1,200})[''"]?(?::| \() ?No space left'
  who:
    - {actor: spark-scratch, find: latest, where: log, part: folder, says: 'That process spills to {who}.'}
  next:
    - Run df -h and df -i on the host, for {folder|/tmp, the scratch volumes and the rest}.
    - Find what grew with du -xh --max-depth=2, and deleted files still held open with lsof +L1.
    - Free or add space, then rerun.
  warning: >-
    Do not delete database, WAL or HDFS block files by hand. Scratch space may look free again once the failed job has
    cleaned up.
  examples:
    - 'OSError: [Errno 28] No space left on device'
    - 'write /var/lib/app/part-0001: no space left on device'
    - 'Error: ENOSPC: write failed'
    - 'System.IO.IOException: There is not enough space on the disk.'

- id: linux-disk-quota
  class: disk
  strength: certain
  match:
    - 'Disk quota exceeded'
    - '\bEDQUOT\b'
  unless:
    - 'session key'
  label: File system quota reached
  explanation: The user or project has used all the space or inodes that its file system quota allows.
  rerun: will_fail
  owner: platform
  next:
    - Compare use and limit with quota -s or repquota -a.
    - Remove old output or raise the quota.
  examples:
    - 'OSError: [Errno 122] Disk quota exceeded'

- id: linux-disk-io-error
  class: disk
  strength: certain
  match:
    - 'I/O error,? (on )?dev(ice)? (?!fd0|sr\d|loop\d)\w'
    - 'critical (medium|target) error, dev'
    - 'Sense Key ?: (Medium|Hardware) Error'
    - 'Unrecovered read error'
    - 'rejecting I/O to (offline|dead) device'
    - 'Disk failure on \w{1,20}, disabling device'
    - 'Currently unreadable \(pending\) sectors'
    - 'remaining active paths: 0'
    - 'nvme\d{1,3}: (controller is down|Removing after probe failure)'
    - 'The device, \S{1,60} has a bad block'
    - 'ata[\d.]{1,6}: error: \{ (?:UNC|IDNF)'
    - 'md/raid\d{0,2}:\w{1,10}: .{0,40}(?:unrecoverable I/O read error|read error not correctable)'
    - 'SMART overall-health self-assessment test result: FAILED'
  label: Disk is failing
  explanation: >-
    The kernel could not read or write a block device. The disk, its controller or the path to it has failed.
  owner: platform
  values:
    device: '(?:dev|device) (\w[\w-]{1,20})'
  next:
    - Read dmesg -T and smartctl -a for the device.
    - Take the volume out of service, check that its data has another copy, and replace the disk or repair the path.
  examples:
    - 'kernel: blk_update_request: I/O error, dev sdc, sector 190448 op 0x0:(READ)'
    - 'kernel: sd 0:0:2:0: [sdc] Sense Key : Medium Error [current]'
    - 'kernel: md/raid1:md0: Disk failure on sdb1, disabling device.'

- id: linux-filesystem-damaged
  class: disk
  strength: certain
  match:
    - 'EXT[234]-fs error \(device'
    - 'Remounting filesystem read-only'
    - 'Aborting journal on device'
    - 'XFS \(\S{1,30}\): .{0,80}(Corruption|metadata I/O error|Shutting down filesystem|Log I/O Error)'
    - 'Structure needs cleaning'
    - 'BTRFS (error|critical) \(device'
  label: File system damaged
  explanation: >-
    The kernel found damage or write errors and has stopped the file system, or may stop it, to protect the data.
  rerun: will_fail
  owner: platform
  next:
    - Look in dmesg -T for a device error just before this.
    - Snapshot the volume, unmount it, then run fsck or xfs_repair.
  warning: xfs_repair -L discards the journal and can lose recent writes.
  examples:
    - 'kernel: EXT4-fs error (device sdb1): ext4_find_entry:1455: inode #2: reading directory lblock 0'
    - 'kernel: XFS (dm-3): Corruption of in-memory data detected. Shutting down filesystem'

- id: linux-io-errno
  class: disk
  strength: plausible
  match:
    - 'Input/output error'
    - '\bEIO: i/o error'
    - '\[Errno 5\]'
    - 'Data error \(cyclic redundancy check\)'
  label: Input/output error on a file
  explanation: A read or write failed below the file system, on a local disk or on a network mount.
  owner: platform
  next:
    - Find the mount with findmnt -T and the path, and read dmesg -T for its device.
    - For NFS or FUSE, check the server or the mount's own log.
  examples:
    - 'java.io.IOException: Input/output error'

- id: linux-read-only-filesystem
  class: disk
  strength: plausible
  match:
    - 'Read-only file system'
    - '\bEROFS\b:'
  label: File system is read-only
  explanation: >-
    A write went to a read-only mount. Either the kernel remounted it after disk errors, or it was mounted that way on
    purpose.
  rerun: will_fail
  owner: platform
  next:
    - Check the mount's options with findmnt, and dmesg -T for disk errors.
    - In a container, write to a writable volume such as /tmp.
  examples:
    - 'OSError: [Errno 30] Read-only file system: ''/data/3/tmp'''

- id: linux-oom-kill
  class: oom
  strength: certain
  match:
    - 'Out of memory: Kill(ed)? process'
    - 'Memory cgroup out of memory'
    - 'invoked oom-killer'
    - 'oom-kill:constraint='
    - 'oom_reaper: reaped process'
    - 'Killed process \d{1,10}.{0,80}total-vm:'
    - 'killed by the OOM killer'
    - 'Failed with result ''oom-kill'''
    - 'systemd-oomd.{0,20}Killed'
    - 'Out of memory and no killable processes'
    - 'System OOM encountered'
  label: Kernel killed for memory
  explanation: >-
    The host or a cgroup ran out of memory and a process was killed. The victim is usually the largest process, which
    is not always the one that grew.
  owner: platform
  values:
    process: 'Kill(?:ed)? process \d{1,10} \(([^)]{1,40})\)'
    used: 'anon-rss:(\d{1,15}kB)'
  who:
    - {actor: linux-process, part: pid, id: 'Kill(?:ed)? process (\d{1,10})', says: 'The victim was {who}.'}
  next:
    - Read the process table under this line in dmesg -T to see who held the memory.
    - Raise the cgroup limit, or lower the heaps on the host until they fit in its RAM.
  examples:
    - 'kernel: Out of memory: Killed process 4312 (java) total-vm:18211044kB, anon-rss:15022180kB, file-rss:0kB'
    - 'kernel: python3 invoked oom-killer: gfp_mask=0x100cca, order=0, oom_score_adj=0'
    - 'systemd[1]: loader.service: Failed with result ''oom-kill''.'

- id: linux-cannot-allocate
  class: oom
  strength: likely
  match:
    - 'Cannot allocate memory'
    - '\bENOMEM\b'
    - 'std::bad_alloc'
    - 'runtime: out of memory'
    - 'JavaScript heap out of memory'
    - 'The paging file is too small'
    - 'System\.OutOfMemoryException'
    - 'memory allocation of \d{1,20} bytes failed'
    - '无法分配内存'
    - 'Nicht genügend Hauptspeicher verfügbar'
    - 'Ne peut allouer de la mémoire'
    - 'page allocation stalls for'
  unless:
    - 'could not map anonymous shared memory'
  label: Memory allocation refused
  explanation: The operating system refused a request for memory.
  owner: platform
  next:
    - Check free -m, the container's limit and ulimit -v.
    - If memory looks free, check vm.overcommit_memory and vm.max_map_count.
  examples:
    - 'OSError: [Errno 12] Cannot allocate memory'
    - 'fatal error: runtime: out of memory'
    - 'FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory'

- id: linux-sigkill
  role: symptom
  class: oom
  strength: likely
  match:
    - 'exit(ed)?[ _]?(with )?(a )?(non-zero )?(exit )?(code|status)( is)?[ :=]{0,3}(137|-9)\b'
    - 'return[ _]?code[ :=]{1,3}(137|-9)\b'
    - 'code=killed, status=9/KILL'
    - 'died with <Signals\.SIGKILL'
    - 'signal: killed'
    - 'line \d{1,6}: {1,6}\d{1,8} Killed\b'
  label: Killed, probably for memory
  explanation: The process got SIGKILL. That is probably a memory limit, but a forced stop looks the same.
  next:
    - Pull dmesg -T or /var/log/messages from the host and look for an OOM kill at this time.
    - For a pod, read Last State in kubectl describe pod.
  examples:
    - 'worker exited with code 137'
    - 'run.sh: line 12:  8841 Killed                  python load.py'
    - 'systemd[1]: loader.service: Main process exited, code=killed, status=9/KILL'

- id: linux-sigterm
  role: symptom
  strength: hint
  match:
    - 'exit(ed)?[ _]?(with )?(a )?(non-zero )?(exit )?(code|status)( is)?[ :=]{0,3}(143|-15)\b'
    - 'return[ _]?code[ :=]{1,3}(143|-15)\b'
    - 'code=killed, status=15/TERM'
    - 'died with <Signals\.SIGTERM'
  label: Stopped from outside
  explanation: Something asked the process to stop with SIGTERM. This line does not say who or why.
  next:
    - 'Pull the log of whatever supervises the process: systemd, the kubelet, YARN or the scheduler.'
    - Check for a deployment, scale-down or timeout at this time.
  examples:
    - 'Process exited with code 143'

- id: linux-command-not-found
  class: config
  strength: likely
  match:
    - ': command not found'
    - '\b(sh|dash): (line )?\d{1,5}: \S{1,200}: not found'
    - 'executable file not found in'
    - 'is not recognized as (an internal or external command|the name of a cmdlet)'
    - 'bad interpreter:'
    - 'exec format error'
    - '/usr/bin/env: .{1,60}No such file'
    - 'Cannot run program .{1,300}error=2,'
    - 'status=203/EXEC'
    - 'spawn \S{1,200} ENOENT'
    - '未找到命令'
    - 'commande introuvable'
    - 'Befehl nicht gefunden'
    - 'cannot execute binary file'
    - 'cannot execute: required file not found'
  label: Command missing or not runnable
  explanation: The program is not installed, not on PATH, or not built for this machine.
  rerun: will_fail
  owner: job
  values:
    command: '([\w./-]{1,100}): command not found'
  next:
    - Run command -v for it as the job's user, in the job's image and environment.
    - Install it or use its full path, and check the script's line endings and the image's architecture.
  examples:
    - '/bin/bash: line 1: sqlplus: command not found'
    - 'exec: "dbt": executable file not found in $PATH'

- id: linux-exit-127
  role: symptom
  class: config
  strength: likely
  match:
    - 'exit(ed)?[ _]?(with )?(a )?(non-zero )?(exit )?(code|status)( is)?[ :=]{0,3}12[67]\b'
    - 'return[ _]?code[ :=]{1,3}12[67]\b'
    - 'code=exited, status=12[67]\b'
  label: Exit code 126 or 127
  explanation: A shell returns 127 when it cannot find a command or library, and 126 when it cannot execute one.
  rerun: will_fail
  owner: job
  next:
    - Read the command's stderr just above for the name that was missing.
    - Check PATH and the file's execute bit as the job's user.
  examples:
    - 'Command exited with return code 127'

- id: linux-shared-library
  class: config
  strength: certain
  match:
    - 'error while loading shared libraries'
    - '(ImportError|OSError): .{0,300}cannot open shared object file'
    - 'version .(GLIBC|GLIBCXX|CXXABI|OPENSSL)_[\d.]{1,12}'' not found'
    - 'symbol lookup error:'
    - 'ImportError: .{0,300}undefined symbol'
    - 'DLL load failed'
  label: Shared library missing or mismatched
  explanation: >-
    A native library is absent, or is a different version from the one that the program was built against.
  rerun: will_fail
  owner: platform
  values:
    library: '(lib[\w.+-]{1,60}\.so[\d.]{0,12})'
  next:
    - Run ldd on the binary to list what is missing.
    - Install the package, fix LD_LIBRARY_PATH, or rebuild for this OS release.
  examples:
    - 'sqlplus: error while loading shared libraries: libaio.so.1: cannot open shared object file: No such file or directory'

- id: linux-script-error
  class: config
  strength: likely
  match:
    - ': unbound variable'
    - ': parameter (null or )?not set'
    - 'JAVA_HOME is not (set|defined)'
  label: Environment variable not set
  explanation: A script needs an environment variable that this shell does not have.
  rerun: will_fail
  owner: job
  values:
    setting: '(\w{1,60}): unbound variable'
  next:
    - Set the variable in the unit, cron entry or task definition.
    - 'Do not rely on a login profile: schedulers do not read it.'
  examples:
    - 'load.sh: line 4: TARGET_DB: unbound variable'

- id: linux-connection-refused
  class: service_down
  strength: plausible
  match:
    - 'Connection refused'
    - '\bECONNREFUSED\b'
    - 'target machine actively refused it'
    - '\[Errno 111\]'
    - '\[WinError 10061\]'
    - 'Verbindungsaufbau abgelehnt'
    - 'Connexion refusée'
    - 'Conexión rehusada'
    - '拒绝连接'
    - 'В соединении отказано'
    - 'Conexão recusada'
    - 'Connessione rifiutata'
    - '接続を拒否されました'
    - '연결이 거부됨'
  label: Connection refused
  explanation: >-
    The host answered, but nothing is listening on that port. The service is stopped or restarting, or the address is
    wrong.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: '(?:dial tcp |ECONNREFUSED |host=[''"]|connect to (?:host )?|refused: (?=[\w.-]{1,100}/)| to (?=[\w.-]{1,100}:\d))([\w.-]{1,100})'
    port: '(?:[a-z\d]:|port[= ])(\d{2,5})(?:: connect| failed|\): Max|: Connection)'
  next:
    - On {host|the target}, check the service's status and run ss -ltnp sport = :{port|PORT}
    - Read the end of that service's log for why it stopped; if it is up, check the client's host and port.
  examples:
    - 'dial tcp 10.0.4.12:5432: connect: connection refused'
    - 'Error: connect ECONNREFUSED 10.0.4.12:6379'
    - 'No connection could be made because the target machine actively refused it'

- id: linux-no-route
  class: network
  strength: likely
  match:
    - 'No route to host'
    - 'Network is unreachable'
    - '\bEHOSTUNREACH\b'
    - '\bENETUNREACH\b'
    - 'Destination Host Unreachable'
    - 'socket operation was attempted to an unreachable'
    - '\[Errno (101|113)\]'
    - '没有到主机的路由'
    - 'Keine Route zum Zielrechner'
    - 'Aucun chemin d''accès pour atteindre'
  label: No route to host
  explanation: >-
    Packets cannot reach the other host. A route is missing, a firewall rejects them, or the host is off the network.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: '(?:dial tcp |UNREACH |host=[''"]|connect to (?:host )?)([\w.-]{1,100})'
  next:
    - From the client, run ip route get and nc -vz against the target.
    - Check that the target is up, and what changed in firewalls, routes or NAT.
  examples:
    - 'dial tcp 10.0.4.12:9092: connect: no route to host'
    - 'OSError: [Errno 101] Network is unreachable'

- id: linux-connect-timeout
  class: network
  strength: likely
  match:
    - 'Connection timed out'
    - '\bconnect timed out'
    - 'port \d{1,5} failed: timeout expired'
    - '\bETIMEDOUT\b'
    - 'dial tcp.{0,120}(i/o timeout|operation timed out)'
    - 'connected party did not properly respond'
    - '\[Errno (60|110)\]'
    - 'TLS handshake timeout'
    - 'Failed to connect to \S{1,100} port \d{1,5}.{0,30}(timed out|Timeout was reached)'
    - '连接超时'
    - 'Connexion terminée par expiration du délai'
    - 'Die Wartezeit für die Verbindung ist abgelaufen'
    - 'Время ожидания соединения истекло'
  label: Connection attempt timed out
  explanation: >-
    The other end never answered. Silence usually means that a firewall or a broken route is dropping packets.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: '(?:dial tcp |ETIMEDOUT |host=[''"]|server at "|connect to (?:host )?)([\w.-]{1,100})'
  next:
    - Test the port from the client with nc -vz {host|HOST} {port|PORT}, then from another subnet.
    - Check security groups, firewall rules, proxies and routes between the two.
  examples:
    - 'ssh: connect to host sftp.example.com port 22: Connection timed out'
    - 'dial tcp 10.0.4.12:443: i/o timeout'

- id: linux-dns
  class: network
  strength: plausible
  match:
    - 'Name or service not known'
    - 'Temporary failure in name resolution'
    - 'nodename nor servname provided'
    - 'No address associated with hostname'
    - 'getaddrinfo (failed|ENOTFOUND|EAI_AGAIN)'
    - 'lookup \S{1,200}( on \S{1,60})?: .{0,100}(no such host|server misbehaving|i/o timeout|connection refused)'
    - 'No such host is known'
    - 'Could not resolve (host|proxy)'
    - 'Temporary failure resolving'
    - 'Name does not resolve'
    - 'The remote name could not be resolved'
    - 'NameResolutionError\('
    - 'socket\.gaierror: '
    - '未知的名称或服务'
    - 'Nom ou service inconnu'
    - 'Der Name oder der Dienst ist nicht bekannt'
    - 'Nombre o servicio desconocido'
  label: Host name does not resolve
  explanation: >-
    DNS gave no address for the name. The resolver is failing, the record is gone, or the name is misspelt.
  rerun: may_help
  owner: platform
  values:
    name: '(?:lookup |ENOTFOUND |EAI_AGAIN |resolve host(?:name)?:? |Failed to resolve ''|host name "|host='')([\w.-]{1,200})'
  next:
    - Run getent hosts {name|NAME} on the client, and check the spelling.
    - If other names fail too, check /etc/resolv.conf and the DNS service, such as CoreDNS.
  examples:
    - 'socket.gaierror: [Errno -2] Name or service not known'
    - 'dial tcp: lookup db.example.com on 10.96.0.10:53: no such host'
    - 'curl: (6) Could not resolve host: api.example.com'

- id: linux-connection-reset
  role: symptom
  class: network
  strength: hint
  match:
    - 'Connection reset by peer'
    - '\bECONNRESET\b'
    - 'forcibly closed by the remote host'
    - 'Software caused connection abort'
    - 'socket hang up'
  label: Connection reset by peer
  explanation: >-
    An open connection was cut, by the other process ending or by a firewall or load balancer between the two.
  rerun: may_help
  remote: true
  next:
    - Pull the other end's log for the same minute.
    - If it stayed up, compare the idle timeouts on the path with the TCP keepalive interval.
  examples:
    - 'ConnectionResetError: [Errno 104] Connection reset by peer'

- id: linux-broken-pipe
  role: symptom
  strength: hint
  match:
    - 'Broken pipe'
    - '\bEPIPE\b'
  label: Broken pipe
  explanation: The reader had already gone when this process wrote to it.
  rerun: may_help
  remote: true
  next:
    - Pull the log of the process at the other end, which failed first.
    - Look there for a kill, a restart or a size limit.
  examples:
    - 'BrokenPipeError: [Errno 32] Broken pipe'

- id: linux-link-down
  class: network
  strength: likely
  match:
    - 'NIC Link is Down'
    - 'link status definitely down'
    - 'now running without any active interface'
    - 'NETDEV WATCHDOG: .{0,80}timed out'
    - 'Detected (Hardware|Tx) Unit Hang'
  label: Network interface down
  explanation: The host lost its link or its network card stopped sending.
  owner: platform
  next:
    - Check ip -s link and ethtool for the interface.
    - Have the switch port, cable and bond checked.
  examples:
    - 'kernel: ixgbe 0000:03:00.0 eth0: NIC Link is Down'

- id: linux-nfs-unreachable
  class: service_down
  strength: likely
  match:
    - 'nfs: server \S{1,100} not responding'
    - 'Stale (NFS )?file handle'
    - 'OSError: \[Errno 107\] Transport endpoint is not connected: '
  label: Network mount unavailable
  explanation: >-
    The server or daemon behind a mount stopped answering, or its export changed. Processes that touch the mount hang
    or fail.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'nfs: server (\S{1,100})'
  next:
    - Check the file server and the network path to it.
    - Remount the share once the server is back.
  examples:
    - 'kernel: nfs: server files01 not responding, still trying'

- id: linux-address-in-use
  class: config
  strength: likely
  match:
    - 'Address already in use'
    - '\bEADDRINUSE\b'
    - 'Only one usage of each socket address'
    - 'port is already allocated'
  label: Port already in use
  explanation: Another process, often an old copy of the same service, holds the port.
  rerun: will_fail
  owner: platform
  next:
    - Find the holder with ss -ltnp.
    - Stop the stale process, or give this service another port.
  examples:
    - 'listen tcp :8080: bind: address already in use'

- id: linux-permission-denied
  class: auth
  strength: likely
  match:
    - '\[Errno (1|13)\]'
    - ': Permission denied\b(?!:| for| to| on)'
    - '\(Permission denied\)'
    - 'error=13, Permission denied'
    - '\bEACCES\b'
    - '\bEPERM: operation not permitted'
    - '\[WinError 5\]'
    - 'Access to the path .{1,300} is denied'
    - 'is not in the sudoers file'
    - 'sudo: (a password is required|no tty present)'
    - 'Permission non accordée'
    - 'Keine Berechtigung(?! für)'
    - 'Permiso denegado(?! a)'
    - 'Permissão negada'
    - 'Отказано в доступе'
    - '权限不够'
    - '拒绝访问'
    - '許可がありません'
    - '\(Access is denied\)'
    - 'Linux[\w-]{0,10} Error: 13\b'
  label: Permission denied
  explanation: The process's user is not allowed to use this file or operation.
  rerun: will_fail
  owner: platform
  values:
    path: 'Permission denied: ''([^'']{1,300})'''
  next:
    - As the service's user, check each part of the path with namei -l {path|PATH}
    - Restore the owner or mode; if they look right, check SELinux with ausearch -m avc.
  warning: chmod 777 opens the data to every user, and some services refuse to start with it.
  examples:
    - 'PermissionError: [Errno 13] Permission denied: ''/var/log/app/run.log'''
    - 'mkdir: cannot create directory ''/data/out'': Permission denied'

- id: linux-access-hint
  class: auth
  strength: hint
  match:
    - ': Operation not permitted'
    - 'avc: {1,2}denied .{0,400}permissive=0'
    - 'SELinux is preventing'
    - 'apparmor="DENIED"'
  label: Operation blocked by policy
  explanation: The kernel or a security module refused an operation. Healthy hosts log some of these too.
  owner: platform
  next:
    - Check that the denied process is the one that failed.
    - Fix the label or capability, for example with restorecon -Rv.
  examples:
    - 'chown: changing ownership of ''/data'': Operation not permitted'

- id: linux-ssh-login
  class: auth
  strength: likely
  match:
    - 'Permission denied \((publickey|password|gssapi|keyboard)'
    - 'Host key verification failed'
    - 'REMOTE HOST IDENTIFICATION HAS CHANGED'
    - 'UNPROTECTED PRIVATE KEY FILE'
    - 'ssh: unable to authenticate'
    - 'paramiko\.ssh_exception\.(Authentication|BadHostKey)Exception'
    - 'JSchException: Auth (fail|cancel)'
    - 'pam_unix.{0,60}(account \S{1,40} has expired|expired password for user)'
  label: SSH login rejected
  explanation: SSH refused the key, the account or the host's identity.
  rerun: will_fail
  owner: platform
  next:
    - Run ssh -vvv as the job's user and read the server's auth log.
    - Check the key, authorized_keys, file modes and the account's expiry.
  warning: Confirm a changed host key with the server's owner before replacing it.
  examples:
    - 'etl@sftp.example.com: Permission denied (publickey).'

- id: linux-sshd-failed-login
  class: auth
  strength: hint
  match:
    - 'Failed password for \S'
    - 'pam_unix\(sshd:auth\): authentication failure'
    - 'maximum authentication attempts exceeded'
  label: Failed logins at sshd
  explanation: sshd rejected a login. On an exposed host this is constant background noise.
  owner: platform
  next:
    - Check whether the user and source address belong to the failing job.
    - If so, update its credential and check faillock for the user.
  examples:
    - 'sshd[2211]: Failed password for etl from 10.0.4.9 port 50122 ssh2'

- id: linux-open-files
  class: quota
  strength: certain
  match:
    - 'Too many open files'
    - '\b(EMFILE|ENFILE)\b:'
    - '\[Errno 24\]'
    - 'VFS: file-max limit \d{1,12} reached'
    - 'limit for number of file watchers reached'
    - 'inotify (watch|instance) limit reached'
    - 'inotify.{0,200}No space left on device'
    - '_FILE_DESCRIPTOR has become bad'
    - 'Zu viele offene Dateien'
    - 'Trop de fichiers ouverts'
    - 'Demasiados (?:ficheros|archivos) abiertos'
    - '打开的文件过多'
    - 'Слишком много открытых файлов'
  label: Too many open files
  explanation: The process or host reached its limit on file descriptors or watches. Sockets count too.
  owner: platform
  next:
    - Compare ls /proc/PID/fd | wc -l with /proc/PID/limits.
    - Raise LimitNOFILE or the nofile limit, and use lsof -p to see what is piling up.
  warning: If descriptors are leaking, a restart or a higher limit only postpones the failure.
  examples:
    - 'accept tcp [::]:8080: accept4: too many open files'

- id: linux-process-limit
  class: quota
  strength: certain
  match:
    - 'fork: (retry: )?(Resource temporarily unavailable|No child processes)'
    - 'fork rejected by pids controller'
    - 'pthread_create.{0,30}(Resource temporarily unavailable|EAGAIN)'
    - 'can''t start new thread'
    - 'failed to create new OS thread'
    - '(cannot|failed to) (set user id|execute /bin/\w{1,8}): Resource temporarily unavailable'
    - 'File size limit exceeded'
    - 'CPU time limit exceeded'
  label: Process limit reached
  explanation: The user or container may not start another process or thread.
  rerun: may_help
  owner: platform
  next:
    - Count threads with ps -eLf and compare with ulimit -u, TasksMax and pids.max.
    - Stop whatever is piling them up, or raise the limit.
  examples:
    - 'bash: fork: retry: Resource temporarily unavailable'
    - 'RuntimeError: can''t start new thread'

- id: linux-socket-tables
  class: quota
  strength: likely
  match:
    - 'nf_conntrack: table full'
    - 'neighbour table overflow'
    - 'connect: cannot assign requested address'
    - 'TCP: (out of memory|too many orphaned sockets)'
    - 'No buffer space available'
  unless:
    - 'ORA-0*27301'
  label: Kernel connection table full
  explanation: The host ran out of tracked connections, socket buffers or local ports, so new connections fail.
  rerun: may_help
  owner: platform
  next:
    - Check ss -s and conntrack -C against their limits.
    - Reuse connections, or raise nf_conntrack_max or ip_local_port_range.
  examples:
    - 'kernel: nf_conntrack: table full, dropping packet'

- id: linux-missing-file
  class: data
  strength: hint
  match:
    - 'No such file or directory'
    - 'The system cannot find the (file|path) specified'
  unless:
    - 'cannot open shared object file|bad interpreter|/usr/bin/env: |Cannot run program|\.sock\b|\.s\.PGSQL'
  label: File or directory not found
  explanation: A path does not exist. It may be input that has not arrived, or a wrong path.
  next:
    - List {folder|the parent directory} on the host that ran the step.
    - Check that the step or supplier that writes it has finished.
  examples:
    - 'cp: cannot stat ''/landing/orders.csv'': No such file or directory'

- id: linux-corrupt-archive
  class: data
  strength: likely
  match:
    - 'gzip: .{0,200}(unexpected end of file|not in gzip format|invalid compressed data|invalid header)'
    - 'Unexpected EOF in archive'
    - 'End-of-central-directory signature not found'
    - 'BadZipFile: \S'
    - 'Not a gzipped file'
    - 'Compressed file ended before the end-of-stream marker'
    - 'zlib\.error: Error -[35]'
  label: Compressed file is damaged
  explanation: The archive is cut short, or is not in the format that its name claims.
  rerun: will_fail
  owner: supplier
  next:
    - Compare the file's size and checksum with the sender's.
    - Fetch it again, and wait for a completion marker before reading.
  examples:
    - 'gzip: orders.csv.gz: unexpected end of file'

- id: linux-cpu-lockup
  class: cpu
  strength: likely
  match:
    - 'soft lockup - CPU#\d'
    - 'Watchdog detected hard LOCKUP'
    - 'rcu_(sched|preempt) (self-)?detected stall'
    - 'BUG: workqueue lockup'
  label: CPU stalled
  explanation: >-
    A CPU was stuck or starved for many seconds. On a virtual machine this often means an overloaded hypervisor.
  owner: platform
  next:
    - Check load and steal time with sar -u and sar -q for that period.
    - Read the stack under this line, and move work off the host if it repeats.
  examples:
    - 'kernel: watchdog: BUG: soft lockup - CPU#3 stuck for 23s! [java:8812]'

- id: linux-hung-task
  role: symptom
  class: disk
  strength: hint
  match:
    - 'task \S{1,60} blocked for more than \d{1,6} seconds'
  label: Process blocked in the kernel
  explanation: A process waited for minutes without being able to run, most often on slow or lost storage.
  owner: platform
  next:
    - Pull dmesg -T and read the stack under this line.
    - Check iostat -x and any NFS mounts.
  examples:
    - 'kernel: INFO: task jbd2/sdb1-8:912 blocked for more than 120 seconds.'

- id: linux-host-crash
  class: service_down
  strength: likely
  match:
    - 'Kernel panic - not syncing'
    - 'BUG: unable to handle (kernel|page fault)'
    - 'kernel BUG at'
    - '\[Hardware Error\].{0,80}(fatal|uncorrect)'
    - 'EDAC .{0,40}\bUE\b'
  unless:
    - 'not syncing: .{0,20}(Out of memory|deadlocked on memory)'
  label: Host crashed
  explanation: The kernel or the hardware failed, taking the host's services with it.
  rerun: may_help
  owner: platform
  next:
    - Read the console log, /var/crash and the hardware event log.
    - Keep work off the host until the fault is found.
  examples:
    - 'kernel: Kernel panic - not syncing: Fatal exception'

- id: linux-native-crash
  class: code
  strength: plausible
  match:
    - 'Segmentation fault'
    - 'segfault at [0-9a-f]{1,16} ip'
    - 'code=(dumped|killed), status=(11/SEGV|6/ABRT)'
    - 'exit(ed)?[ _]?(with )?(code|status)[ :=]{1,3}(139|-11)\b'
    - 'return[ _]?code[ :=]{1,3}(139|-11)\b'
    - 'panic: runtime error:'
    - 'double free or corruption'
  label: Native code crashed
  explanation: A process died from a memory fault or panic in its own code or in a native library.
  owner: job
  next:
    - Get the stack from coredumpctl or from the lines below this one.
    - Check which binary or library changed most recently.
  examples:
    - 'kernel: python3[4412]: segfault at 0 ip 00007f31c2a0 sp 00007ffd1c error 4 in libarrow.so'

- id: linux-unit-failed
  role: symptom
  class: service_down
  strength: likely
  match:
    - '\.service: Failed with result'
    - '\.service: Main process exited, code=\w{1,8}, status=[1-9]'
    - '\.service entered failed state'
    - 'start request repeated too quickly'
    - 'Job for \S{1,100} failed because'
  label: A systemd service failed
  explanation: The service ended or could not start. Its own log has the reason.
  owner: platform
  values:
    service: '([\w@.-]{1,100})\.service'
  next:
    - Pull journalctl -u for the unit, starting before its first failure.
    - After the fix, run systemctl reset-failed and start it.
  examples:
    - 'systemd[1]: kafka.service: Failed with result ''exit-code''.'

- id: linux-pod-oom
  class: oom
  strength: certain
  match:
    - '\bOOMKilled\b(?!\\?["'']?\s{0,2}[:=]\s{0,2}false)'
    - 'The node was low on resource: memory'
    - 'node had condition: \[MemoryPressure\]'
    - 'NodeHasInsufficientMemory'
  label: Pod ran out of memory
  explanation: The container passed its memory limit, or its node ran short and evicted it.
  owner: job
  next:
    - Compare the pod's peak use with resources.limits.memory.
    - Raise the request and limit, leaving room beyond the heap, or work in smaller batches.
  examples:
    - 'Last State: Terminated Reason: OOMKilled Exit Code: 137'

- id: linux-pod-disk
  class: disk
  strength: certain
  match:
    - 'The node was low on resource: (ephemeral-storage|inodes|nodefs|imagefs)'
    - 'ephemeral local storage usage exceeds'
    - 'exceeded its local ephemeral storage limit'
    - 'Usage of EmptyDir volume .{1,100} exceeds'
    - 'node had condition: \[DiskPressure\]'
    - 'NodeHasDiskPressure'
  label: Pod evicted for disk use
  explanation: The pod passed its ephemeral storage limit, or its node is short of disk.
  owner: platform
  next:
    - Find what writes to the container's file system, emptyDir or logs.
    - Raise the ephemeral-storage limit or the node's disk, or mount a volume for scratch files.
  examples:
    - 'Evicted: The node was low on resource: ephemeral-storage.'

- id: linux-pod-unschedulable
  class: quota
  strength: likely
  match:
    - 'nodes are available:.{0,300}(Insufficient [\w./-]{1,40}|Too many pods|exceed max volume count)'
    - 'exceeded quota: \S{1,100} requested'
    - 'max node group size reached'
    - 'failed to assign an IP address to container'
  label: No room for the pod
  explanation: No node has the resources that the pod requests, or its namespace has used its quota.
  rerun: may_help
  owner: platform
  next:
    - Read kubectl describe pod and kubectl describe resourcequota.
    - Lower the requests or the concurrency, or add capacity.
  examples:
    - 'FailedScheduling: 0/6 nodes are available: 6 Insufficient memory.'
    - 'pods "load-1" is forbidden: exceeded quota: compute, requested: cpu=4, used: cpu=30, limited: cpu=32'

- id: linux-pod-spec
  class: config
  strength: plausible
  match:
    - 'ImagePullBackOff'
    - 'ErrImagePull'
    - 'Failed to pull image'
    - 'InvalidImageName'
    - 'CreateContainerConfigError'
    - 'MountVolume\.SetUp failed.{0,200}not found'
    - 'couldn''t find key \S{1,100} in (Secret|ConfigMap)'
    - 'persistentvolumeclaim \S{1,100} not found'
    - '0/\d{1,5} nodes are available: \d{1,5} node\(s\) didn''t match Pod''s node affinity'
  label: Pod cannot start as specified
  explanation: The pod names an image, secret, volume or node selector that the cluster cannot supply.
  rerun: will_fail
  owner: job
  next:
    - Read the events in kubectl describe pod.
    - Correct the image tag, pull secret or missing object in that namespace.
  examples:
    - 'Warning Failed kubelet Error: ImagePullBackOff'

- id: linux-kubernetes-rbac
  class: auth
  strength: certain
  match:
    - 'is forbidden: User .{1,200} cannot \w{1,20} resource'
    - 'You must be logged in to the server'
  label: Kubernetes access denied
  explanation: The service account has no role that allows this call.
  rerun: will_fail
  owner: platform
  values:
    user: 'User \\{0,3}"([^"\\]{1,200})'
  next:
    - Confirm with kubectl auth can-i, using --as for the account.
    - Add the Role and RoleBinding in that namespace, or renew the kubeconfig.
  examples:
    - 'pods is forbidden: User "system:serviceaccount:etl:default" cannot list resource "pods" in API group ""'

- id: linux-node-lost
  class: service_down
  strength: likely
  match:
    - 'NodeNotReady'
    - 'Kubelet stopped posting node status'
    - 'terminated in response to imminent node shutdown'
    - 'TaintManagerEviction'
    - 'Preempted by (a )?(pod )?\S{1,120} on node'
    - 'Preempted in order to admit critical pod'
  label: Kubernetes node lost
  explanation: The node stopped reporting, shut down or was reclaimed, and its pods went with it.
  rerun: may_help
  owner: platform
  next:
    - Read kubectl describe node and the cloud's events for the instance.
    - Rerun, and keep long tasks off spot nodes.
  examples:
    - 'Warning NodeNotReady node-controller Node is not ready'

- id: linux-pod-restarting
  role: symptom
  class: service_down
  strength: hint
  match:
    - 'CrashLoopBackOff'
    - 'Back-off restarting failed container'
    - 'Liveness probe failed'
    - 'failed liveness probe, will be restarted'
  label: Pod keeps restarting
  explanation: The container exits or fails its health check again and again.
  next:
    - Pull kubectl logs --previous for the container.
    - Read its last exit code and reason in kubectl describe pod.
  examples:
    - 'Warning BackOff kubelet Back-off restarting failed container'

- id: linux-shell-bug
  class: code
  strength: likely
  match:
    - 'syntax error near unexpected token'
    - 'line \d{1,6}: syntax error: unexpected end of file'
    - 'unexpected EOF while looking for matching'
    - '\[: (?:too many arguments|missing .\])'
    - ': (?:unary|binary) operator expected'
    - ': integer expression expected'
    - ': bad substitution'
    - ': ambiguous redirect'
    - ': value too great for base'
  label: Shell script is faulty
  explanation: The shell could not parse or evaluate a line of the script.
  rerun: will_fail
  owner: job
  values:
    line: 'line (\d{1,6}):'
  next:
    - Run bash -n and shellcheck on the script, and look for an empty or unquoted variable on that line.
  examples:
    - './load.sh: line 30: syntax error near unexpected token `fi'''

- id: linux-df-full
  class: disk
  strength: likely
  match:
    - '^\s{0,4}/dev/(?!loop|sr\d)\S{1,100}\s{1,60}(?:[a-z]\w{1,5} {1,12})?(?:[\d.,]{1,15}[KMGTP]?i? {1,16}){3}(?:99|100)% /'
    - '^overlay {1,40}(?:[\d.,]{1,15}[KMGTP]? {1,16}){3}100% /'
    - '^tmpfs {1,40}(?:[\d.,]{1,15}[KMGTP]? {1,16}){3}100% /'
  label: File system is full
  explanation: The output of df shows a file system with no space or no inodes left.
  rerun: will_fail
  owner: platform
  values:
    mount: '(?:99|100)% (/(?!snap/)\S{0,200})'
  next:
    - Run du -x on the mount to see what grew, and lsof +L1 for deleted files that are still open.
  warning: Do not delete database, journal or block files to free space.
  examples:
    - '/dev/mapper/vg-data  2.0T  2.0T     0 100% /data'

- id: linux-cpu-saturated
  class: cpu
  strength: likely
  match:
    - 'Cpu\(s\): {0,3}(?:[6-9]\d|100)[.,]\d[ %]us,.{0,40}ni, {0,3}[0-4][.,]\d[ %]id'
    - 'Cpu\(s\):.{0,12}us, {0,3}[5-9]\d[.,]\d[ %]sy'
    - 'Cpu\(s\):.{0,90}si, {0,3}[3-9]\d[.,]\d[ %]st'
    - '\ball {1,8}(?:9\d|100)[.,]\d\d(?: {1,8}\d{1,2}[.,]\d\d){3,8} {1,8}[0-2][.,]\d\d$'
  label: Processors saturated
  explanation: The host has almost no idle processor time, or its hypervisor is withholding it.
  rerun: may_help
  owner: platform
  values:
    idle: 'ni, {0,3}([\d.,]{3,5})[ %]id'
  next:
    - Run top to see what holds the processors. If it is a JVM, rule out garbage collection with jstat -gcutil.
  examples:
    - '%Cpu(s): 97.8 us,  2.0 sy,  0.0 ni,  0.1 id,  0.0 wa,  0.0 hi,  0.1 si,  0.0 st'

- id: linux-high-load
  role: symptom
  class: cpu
  strength: hint
  match:
    - 'load averages?(?: over \d{1,2} minutes)?(?::| is) (?:[2-9]\d|[1-9]\d{2,3})[.,]\d'
    - 'temperature above threshold, cpu clock throttled'
    - 'hrtimer: interrupt took \d{9,} ns'
  label: Load average is high
  explanation: Many tasks are waiting, for a processor or for a disk. Whether that is too many depends on the number of
    cores.
  rerun: may_help
  owner: platform
  next:
    - Compare the load with nproc, and run vmstat 1 to tell processor waits from disk waits.
  examples:
    - '10:00:01 up 41 days,  3:02,  2 users,  load average: 143.12, 120.44, 91.03'

- id: linux-io-wait
  class: disk
  strength: hint
  match:
    - 'Cpu\(s\):.{0,60}id, {0,3}[4-9]\d[.,]\d[ %]wa'
  label: Host is waiting on disks
  explanation: The processors spend much of their time waiting for storage, or for swap.
  rerun: may_help
  owner: platform
  next:
    - Run iostat -x 1 to find the busy device, and vmstat 1 to rule out swapping.
  examples:
    - 'Cpu(s):  2.1%us,  1.0%sy,  0.0%ni,  4.1%id, 92.7%wa,  0.0%hi,  0.1%si,  0.0%st'

- id: linux-swap-full
  class: oom
  strength: hint
  match:
    - 'Swap: {1,12}[1-9][\d.]{0,12} total, {1,12}0(?:\.0)? free'
    - '^Swap: {1,16}([1-9][\d.]{0,12}\w{0,2}) {1,16}\1 {1,16}0B?$'
  label: Swap is used up
  explanation: The host has filled its swap, so it is or was short of memory.
  rerun: may_help
  owner: platform
  next:
    - Run ps aux --sort=-rss to find the largest processes.
  examples:
    - 'KiB Swap:  4194300 total,        0 free,  4194300 used.'

- id: linux-argument-list
  class: quota
  strength: hint
  match:
    - 'Argument list too long'
  label: Command line too long
  explanation: A wildcard or a variable grew beyond what the kernel lets one command take.
  rerun: will_fail
  owner: job
  next:
    - Pass the names through find and xargs, or in a file.
  examples:
    - './load.sh: line 12: /bin/mv: Argument list too long'

- id: linux-routine
  role: harmless
  match:
    - '(I/O error,? (on )?dev(ice)?) (fd0|sr\d)'
    - 'Received disconnect from \S{1,60} port \d{1,5}:11:'
    - 'sshd.{0,20}(Did not receive identification string|kex_exchange_identification)'
    - 'sshd.{0,20}(Failed password for invalid user|Invalid user \S{1,60} from)'
    - 'ACPI (BIOS )?(Error|Warning|Exception)'
    - 'perf: interrupt took too long'
    - 'NodeHas(SufficientMemory|NoDiskPressure|SufficientPID)$'
    - '\A.{0,120}warning: setlocale: LC_\w{1,12}: cannot change locale.{0,80}\Z'
  label: Routine Linux noise
  examples:
    - 'kernel: blk_update_request: I/O error, dev fd0, sector 0'
    - 'sshd[811]: Received disconnect from 10.0.4.9 port 50122:11: disconnected by user'

- id: linux-process
  role: actor
  match:
    - 'process name: (\d{1,10})@'
    - 'ProcessTree (\d{1,10}) for container'
    - '\b(?:start(?:ed|ing)|running|launched)\b.{0,80}?\bpid[ =:]{1,2}(\d{1,10})\b'
  label: process
  values:
    container: '\b(container_\w+)'
  examples:
    - 'INFO CoarseGrainedExecutorBackend: Started daemon with process name: 4121@worker-03'
    - 'Memory usage of ProcessTree 4121 for container-id container_1700000000000_0042_01_000002: 1.9 GB of 2 GB'

- id: linux-file-size-limit
  class: quota
  strength: likely
  match:
    - '(?:: |\] |\()File too large'
    - 'File size limit exceeded'
    - '\b(?:EFBIG|SIGXFSZ)\b'
  label: File size limit reached
  explanation: A write went past the process's file size limit, or the largest file that the volume allows.
  rerun: will_fail
  owner: platform
  next:
    - Compare the file's size with ulimit -f for that user, and with the file system's own limit.
    - Raise the limit, and remove the cut-off file before a rerun.
  examples:
    - 'OSError: [Errno 27] File too large'

- id: linux-ssh-modes
  class: auth
  strength: certain
  match:
    - 'Authentication refused: bad ownership or modes for'
    - 'bad ownership or modes for chroot directory'
  label: sshd refused a key for bad ownership or modes
  explanation: sshd ignores the keys of an account whose home, .ssh or chroot folder others may write to.
  rerun: will_fail
  owner: platform
  values:
    path: 'modes for (?:chroot )?(?:directory|file)(?: component)? "?([^\s"]{1,200})'
  next:
    - Take away group and world write access on {path|that folder}, and check its owner.
  examples:
    - 'sshd[311]: Authentication refused: bad ownership or modes for directory /home/loader'

- id: linux-proxy-rate-limit
  class: quota
  strength: certain
  match:
    - 'limiting (?:requests, excess: [\d.]+|connections) by zone'
  label: nginx is limiting requests
  explanation: Its clients together went past the zone's limit, so it turns requests away, by default with a 503.
  rerun: may_help
  owner: platform
  values:
    setting: 'by zone "([^"]{1,80})"'
  next:
    - Count the access log's requests by client, to see who uses up {setting|the zone}.
    - Slow that client down, or raise the zone's rate or burst.
  examples:
    - '[error] 31#31: *7 limiting requests, excess: 5.420 by zone "api", client: 10.0.0.7'

- id: linux-proxy-body-size
  class: config
  strength: likely
  match:
    - 'client intended to send too large (?:chunked )?body'
  label: nginx refused a request as too large
  explanation: The upload is larger than client_max_body_size, so the client got a 413.
  rerun: will_fail
  owner: platform
  next:
    - Compare client_max_body_size with the size in this line, and see which of them changed.
  examples:
    - '[error] 31#31: *7 client intended to send too large body: 2097152 bytes, client: 10.0.0.7'
