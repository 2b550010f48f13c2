- id: kerberos-no-ticket
  class: auth
  strength: certain
  match:
    - 'Failed to find any Kerberos (?:tgt|credentails|credentials|Key)'
    - 'Client cannot authenticate via:? ?\['
    - 'Ticket (?:has )?expired(?: \(32\)| while|\)|\s*$)'
    - 'No Kerberos credentials available'
    - '(?:kinit|klist): No credentials cache found'
    - '(?:kinit|klist): Credentials cache .{0,120}not found'
    - 'KRB5KRB_AP_ERR_TKT_EXPIRED'
    - 'Delegation Token can be issued only with kerberos'
    - 'SIMPLE authentication is not enabled'
  label: Kerberos ticket missing or expired
  explanation: The process has no valid Kerberos ticket. It never logged in, or the ticket ran out.
  rerun: will_fail
  owner: job
  values:
    principal: '(?:as:|for )([\w./-]+@[\w.-]+)'
  next:
    - Run klist as the job's user, then kinit -kt KEYTAB PRINCIPAL.
    - Give long jobs a keytab (--principal and --keytab) so that they log in again.
  warning: A manual kinit lasts only until that ticket expires.
  examples:
    - 'PriviledgedActionException as:etl@EXAMPLE.COM GSSException: No valid credentials provided (Mechanism level: Failed to find any Kerberos tgt)'
    - 'AccessControlException: Client cannot authenticate via:[TOKEN, KERBEROS]'

- id: kerberos-keytab
  class: auth
  strength: certain
  match:
    - 'Pre-?authentication (?:information was invalid|failed)'
    - 'Client (?:''\S{1,160}'' )?not found in Kerberos database'
    - 'Client''?s credentials have been revoked'
    - 'Keytab contains no suitable keys'
    - 'Key table (?:entry|file .{1,200}) not found'
    - 'Unable to obtain (?:password from user|Principal Name for authentication)'
    - 'Specified version of key is not available'
    - '(?:Decrypt integrity check|Integrity check on decrypted field) failed'
    - '(?:Krb|GSS)Exception.{0,100}Checksum failed'
    - '(?:KrbException|kinit): Password (?:has expired|incorrect)'
    - 'Cannot find key of appropriate type to decrypt'
  label: Keytab or account rejected
  explanation: The keytab is missing, unreadable or out of date, or the account is locked or gone.
  rerun: will_fail
  owner: platform
  values:
    principal: '(?:for principal:|for user:?|failure for|keys for) ([\w./-]+@[\w.-]+)'
    path: 'from keytab (\S+)'
  next:
    - Compare klist -kte KEYTAB with kvno PRINCIPAL, and try kinit -kt as the service's user.
    - Unlock the account, or issue a new keytab to every host that uses it.
  warning: Exporting a keytab with ktadd changes the key and breaks the other copies.
  examples:
    - 'Login failure for user: etl@EXAMPLE.COM from keytab /etc/security/etl.keytab javax.security.auth.login.LoginException: Unable to obtain password from user'
    - 'kinit: Preauthentication failed while getting initial credentials'

- id: kerberos-clock-skew
  class: auth
  match:
    - 'Clock skew too great'
    - 'KRB_AP_ERR_SKEW'
    - 'Ticket not yet valid'
  label: Clock skew breaks Kerberos
  explanation: This host's clock and the KDC's or the server's differ by more than Kerberos allows, normally five
    minutes.
  rerun: will_fail
  owner: platform
  next:
    - Run chronyc tracking on both ends.
    - Repair time synchronisation, then log in again.
  examples:
    - 'GSSException: Failure unspecified at GSS-API level (Mechanism level: Clock skew too great (37))'

- id: kerberos-principal
  class: auth
  match:
    - 'Server (?:\S{1,160} )?not found in Kerberos database'
    - 'Server has invalid Kerberos principal'
    - 'KDC has no support for encryption type'
    - 'Encryption type .{1,80}is not supported/enabled'
    - 'Cannot (?:locate default realm|find KDC for realm|locate KDC)'
    - 'Can''t get (?:Master )?Kerberos (?:realm|principal)'
    - 'No rules applied to \S{1,160}@'
    - 'KDC can''t fulfill requested option'
    - 'KrbException: Message stream modified'
  label: Kerberos principal or realm wrong
  explanation: The service name, realm or encryption type that the client uses is not one that the KDC accepts.
  rerun: will_fail
  owner: platform
  next:
    - Connect by the fully qualified name, and check forward and reverse DNS.
    - Run KRB5_TRACE=/dev/stderr kvno SERVICE/HOST, and compare krb5.conf with a working host's.
  examples:
    - 'KrbException: Server not found in Kerberos database (7) - LOOKING_UP_SERVER'

- id: kerberos-kdc-down
  class: service_down
  strength: likely
  match:
    - 'Cannot contact any KDC for'
    - '(?:Login|Krb)Exception: (?:Receive timed out|Connection refused|ICMP Port Unreachable|connect timed out)'
    - 'Can''t contact LDAP server'
    - 'javax\.naming\.(?:Communication|ServiceUnavailable)Exception'
    - 'LDAP response read timed out'
  unless:
    - 'SSLHandshakeException|PKIX'
  label: KDC or directory unreachable
  explanation: The KDC or LDAP server did not answer, so nobody can log in through it.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'CommunicationException: (?:simple bind failed: )?([\w.-]+):\d'
  next:
    - Check the server, and test port 88, 389 or 636 from this host.
    - Check the addresses in krb5.conf or the LDAP URL.
  examples:
    - 'kinit: Cannot contact any KDC for realm ''EXAMPLE.COM'' while getting initial credentials'
    - 'javax.naming.CommunicationException: ldap01.example.com:636'

- id: kerberos-token
  class: auth
  strength: certain
  match:
    - 'token \(.{1,400}\) (?:is expired|can''t be found in cache)'
    - 'SecretManager\$InvalidToken'
    - 'tried to renew an expired token'
    - 'Token has expired[\s\S]{0,200}hadoop'
  unless:
    - 'StandbyException|Block token with|access control error while attempting to set up short-circuit|AMRMToken|appattempt_'
  label: Delegation token expired
  explanation: The job's delegation token expired or was cancelled. By default a token lives for seven days at most.
  rerun: may_help
  owner: job
  values:
    principal: 'owner=([^,\s]+)'
  next:
    - Restart the job with --principal and --keytab so that it fetches new tokens.
    - If a parent job ended first, set mapreduce.job.complete.cancel.delegation.tokens=false.
  examples:
    - 'token (token for etl: HDFS_DELEGATION_TOKEN owner=etl@EXAMPLE.COM, renewer=yarn, sequenceNumber=12) can''t be found in cache'

- id: kerberos-handshake
  class: auth
  strength: likely
  match:
    - 'GSS initiate failed'
    - 'No valid credentials provided'
    - 'Defective token detected'
    - 'KerberosAuthException'
    - 'Login failure for \S{1,160}.{0,160} from keytab'
    - 'Unspecified GSS failure'
    - 'Unsupported mechanism type (?:PLAIN|GSSAPI)'
    - 'Failed to renew token: Kind'
    - 'authentication\.client\.AuthenticationException: (?:Authentication failed|Unauthorized|GSSException)'
  unless:
    - 'Cannot contact any KDC|Receive timed out|Connection refused|Port Unreachable'
  label: Kerberos handshake failed
  explanation: Authentication failed. The mechanism-level text, or the server's log, says why.
  rerun: will_fail
  next:
    - Check klist and the principal in the connection string.
    - Retry with -Dsun.security.krb5.debug=true.
  examples:
    - 'javax.security.sasl.SaslException: GSS initiate failed'

- id: kerberos-impersonation
  class: auth
  strength: certain
  match:
    - 'is not allowed to impersonate'
    - 'Unauthorized connection for super-user'
    - 'Failed to validate proxy privilege of'
    - 'is not authorized for protocol interface'
  label: Proxy user not allowed
  explanation: The service may not act for this user, or not from this host.
  rerun: will_fail
  owner: platform
  values:
    principal: '(?:User|super-user):? ([\w@./-]+)'
  next:
    - Check hadoop.proxyuser.NAME.hosts and .groups in core-site.xml.
    - Apply a change with -refreshSuperUserGroupsConfiguration in hdfs dfsadmin and yarn rmadmin.
  examples:
    - 'AuthorizationException: User: hive is not allowed to impersonate etl'

- id: kerberos-ranger-denied
  class: auth
  strength: certain
  match:
    - 'RangerAccessControlException'
    - 'User:? ?\S{1,80} not allowed to do ''\w+'' on'
    - 'User \[\S{1,80}\] is not authorized to perform \[\w+\] on key'
  label: Ranger policy denies access
  explanation: No Ranger or KMS policy allows this user the operation, or one denies it.
  rerun: will_fail
  owner: platform
  values:
    principal: 'User[: \[]{1,2}([\w@./-]+)'
  next:
    - Find the denial and its policy ID in Ranger's audit.
    - Check that the user's groups have synced, then amend the policy.
  examples:
    - 'AuthorizationException: User:etl not allowed to do ''DECRYPT_EEK'' on ''sales_key'''

- id: kerberos-ranger-sync
  role: symptom
  strength: hint
  match:
    - 'failed to refresh policies'
    - 'Error getting (?:policies|Roles)\b.{0,200}secureMode'
  label: Ranger policies not refreshing
  explanation: The plugin cannot download policies and is using its cached copy, so new grants do not apply.
  owner: platform
  remote: true
  next:
    - Check Ranger Admin and its plugin status page.
    - For a 401 or 403, check the plugin's keytab and policy.download.auth.users.
  examples:
    - 'PolicyRefresher(serviceName=cm_hive): failed to refresh policies. Will continue to use last known version of policies (12)'

- id: kerberos-ldap-bind
  class: auth
  strength: certain
  match:
    - 'LDAP: error code (?:49|50)\b'
    - 'ldap_(?:sasl_)?bind.{0,20}Invalid credentials'
    - 'AcceptSecurityContext error, data \w+'
    - 'Error validating LDAP user'
    - 'Error validating the login'
  unless:
    - 'CommunicationException'
  label: LDAP login rejected
  explanation: The directory refused the login. In Active Directory, data 52e is a wrong password, 532 an expired one
    and 775 a locked account.
  rerun: will_fail
  owner: platform
  values:
    code: 'error, data (\w+)'
  next:
    - Test the bind with ldapwhoami -x -D DN -W.
    - Update the stored password before unlocking, or retries will lock the account again.
  examples:
    - 'javax.naming.AuthenticationException: [LDAP: error code 49 - 80090308: LdapErr: DSID-0C09042A, comment: AcceptSecurityContext error, data 52e, v3839]'

- id: kerberos-other
  class: auth
  strength: hint
  fallback: true
  match:
    - 'KrbException:'
    - 'GSSException:'
    - 'SaslException:'
    - 'auth\.login\.(?:Failed)?LoginException'
    - 'InvalidBlockTokenException'
    - 'InvalidEncryptionKeyException'
    - '^kinit: \w'
  label: Secure handshake refused
  explanation: Kerberos, SASL or a Hadoop token check failed.
  rerun: will_fail
  owner: platform
  next:
    - Check the ticket with klist, the hosts' clocks, and that both sides use the same realm and protection level.
  examples:
    - 'KrbException: Identifier doesn''t match expected value (906)'

- id: kerberos-routine
  role: harmless
  match:
    - 'Login successful for user \S{1,160} using keytab'
    - 'Additional pre-authentication required'
    - 'TGT refresh sleeping until'
    - 'TGT valid starting at'
    - 'TGT expires:'
  unless:
    - 'Exception|failed'
  label: Routine Kerberos message
  examples:
    - 'INFO UserGroupInformation: Login successful for user etl@EXAMPLE.COM using keytab file etl.keytab'
    - 'AS_REQ 10.0.0.5: NEEDED_PREAUTH: etl@EXAMPLE.COM for krbtgt/EXAMPLE.COM@EXAMPLE.COM, Additional pre-authentication required'
