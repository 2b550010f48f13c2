"""The different words that logs and people use for one thing. Phrases match in any letter case and inflection."""

from agents.models import ErrorClass

FAULTS: dict[ErrorClass, dict[str, str]] = {
    "oom": {
        "memory": "memory, oom, ram",
        "heap": "heap, xmx",
        "collection": "gc, garbage collection, garbage collector, jvm pause",
        "memory kill": "oom killer, oom kill, memory overhead, physical memory, exit code 137, cgroup, off heap",
        "metaspace": "metaspace, perm gen",
        "database memory": "pga, sga, shared pool, ora-4030, ora-4031, ora-4036",
    },
    "cpu": {
        "processor": "cpu, processor, load average, high load, run queue, soft lockup, noisy neighbour, noisy neighbor",
    },
    "disk": {
        "space": "disk, no space, space left, free space, out of space, enospc, volume full, file system full, "
        "filesystem full, storage full, partition full, fill up, df, space quota, low space, space exceeded",
        "inodes": "inode",
        "scratch": "scratch, local dir, local directory, spill, temp space, temp segment, temporary space, ora-1652",
        "tablespace": "tablespace, datafile, unable to extend, autoextend, ora-1653, ora-1654, ora-1688",
        "undo": "undo, snapshot too old, rollback segment, ora-1555, ora-30036",
        "archive": "archiver error, archiver stuck, archive log, archivelog, "
        "recovery area, fra, ora-257, ora-19809, ora-19815",
        "blocks": "missing block, block missing, corrupt block, under replicated, fsck, could not obtain block",
        "device": "failed volume, volume failure, bad disk, bad sector, read only file system, input output error",
    },
    "network": {
        "network": "network, packet, latency, mtu",
        "dns": "dns, unknown host, name resolution, resolve host, resolve hostname, nxdomain, nslookup, "
        "name or service not known, translate host name, getaddrinfo, no such host, gaierror",
        "route": "firewall, no route, unreachable, security group, iptables, connect timed out, connection timed out, "
        "connect timeout, connection timeout, vpn, vpc, subnet, nsg, ora-12170",
        "reset": "connection reset, reset by peer, broken pipe, connection drop, dropped connection",
    },
    "service_down": {
        "down": "is down, are down, went down, service down, server down, node down, database down, outage, "
        "unavailable, not running, is stopped, has stopped, was stopped, crash, shut down, shutdown, "
        "connection refused, refuse connection, offline, not responding, no listener, ora-12541, ora-1034",
        "lost node": "lost node, node lost, dead, lost worker, worker lost, heartbeat, decommission, not ready",
        "preemption": "preempt, preemption, preemptible, spot, reclaimed",
        "safe mode": "safe mode, safemode",
        "leader": "leader, quorum, election, failover, standby",
    },
    "auth": {
        "kerberos": "kerberos, keytab, kinit, tgt, kdc, gss, krb, krb5, klist, ticket expired, delegation token",
        "clock": "clock skew, clock drift, ntp, chrony, time sync",
        "credentials": "password, credential, authentication, authenticate, login, logon, log in, secret, token, "
        "unauthorized, 401, account locked, account is locked, access key, api key, ora-1017, ora-28000, ora-28001",
        "certificate": "certificate, cert, tls, ssl, pkix, truststore, keystore, x509, handshake",
        "permission": "permission, access denied, forbidden, 403, not authorized, privilege, grant, acl, iam, "
        "access control, authorization failed, authorization error, rbac, ora-1031",
    },
    "quota": {
        "quota": "quota, limit reached, service limit, resource exhausted, stockout",
        "rate": "rate limit, throttle, 429, too many requests, slow down, rate exceeded, request rate",
        "queue": "queue, capacity, accepted state, admission control, slot, not accepted any resources",
        "connections": "connection pool, pool exhausted, too many connections, too many clients, max connections, "
        "connection limit, connection slot, out of connections, session limit, maximum number of sessions, "
        "maximum number of processes, hikari, queue pool, ora-18, ora-20, ora-12516, ora-12519, ora-12520",
        "handles": "open files, file descriptor, file handle, ulimit, nofile, nproc, native thread, emfile",
    },
    "db_lock": {
        "deadlock": "deadlock, ora-60",
        "lock wait": "lock, blocking session, blocker, resource busy, idle in transaction, ora-54, ora-30006",
        "conflict": "concurrent, write conflict, commit conflict, serialize access, serialization failure, lease",
    },
    "data": {
        "absent input": "missing file, missing input, missing partition, file not found, no such file, no such key, "
        "path does not exist, path not found, late, arrive, delivery, feed, sensor, landing, empty file",
        "malformed": "malformed, corrupt file, corrupt record, corrupt input, bad record, bad row, bad data, "
        "invalid input, invalid number, number format, parse error, not parse, parse exception, "
        "delimiter, encoding, decode, truncated, data quality, "
        "not a parquet file, cast, value too long, too large for column, ora-1722, ora-12899",
        "schema": "schema drift, schema change, schema mismatch, schema evolution, new column, missing column, "
        "type mismatch, incompatible schema, incompatible type, merge fields, ora-904",
        "constraint": "constraint, duplicate, unique, foreign key, primary key, not null, integrity error, "
        "ora-1, ora-1400",
    },
    "config": {
        "setting": "misconfigured, misconfiguration, configuration, config, wrong setting, parameter, "
        "environment variable, typo",
        "dependency": "dependency, classpath, class not found, no class def found, no such method, module not found, "
        "no module named, import error, library, jar, package, pip, no suitable driver",
        "port": "port conflict, address already in use, port in use, bind exception",
        "version": "version mismatch, version conflict, incompatible version, class version, python version",
    },
    "code": {
        "bug": "bug, regression, defect, code error, code change, application error, unhandled exception, hotfix, "
        "bad release, bad deploy",
        "null": "null pointer, npe, none type",
        "lookup": "key error, attribute error, index error, name error, out of bounds, unbound local",
        "zero": "division by zero, divide by zero, zero division",
        "serialization": "not serializable, pickle",
        "recursion": "stack overflow, recursion",
    },
    # What a comparison of runs finds, whatever its class.
    "unknown": {
        "slow": "slow, slowness, slowdown, slower, overrun, takes longer, long running, poor performance",
        "skew": "skew, hot key, straggler, uneven",
        "small files": "small files, tiny files, too many files, compaction",
        "not_run": "did not run, not started, never started, missed run, missed schedule, not scheduled, not triggered",
        "ran_twice": "twice, double load, duplicate run, duplicate rows, duplicated",
        "changed": "setting changed, config change, configuration change, config drift, changed setting, bad deploy",
        "wrong_output": "no rows, zero rows, 0 rows, row count, too few rows, missing rows, empty table, empty output",
        "stopped": "hang, hung, stuck, stalled, no progress",
    },
}

PRODUCTS = {
    "adls": "adls, abfs, abfss, data lake, datalake",
    "airflow": "airflow, dag, composer, mwaa",
    "ambari": "ambari",
    "athena": "athena",
    "aws": "aws, amazon, amazonaws, s3, s3a, emr, glue, ec2, redshift, athena, kinesis, boto3, botocore",
    "azure": "azure, adls, abfs, abfss, adf, data factory, synapse, entra, key vault, hdinsight, hd insight, wasb",
    "bigquery": "bigquery, big query",
    "cdp": "cdp, cloudera, cdh, hadoop",
    "databricks": "databricks, dbfs, dbr, unity catalog",
    "dataflow": "dataflow, beam",
    "dataproc": "dataproc",
    "dbt": "dbt",
    "delta": "delta",
    "elasticsearch": "elasticsearch, opensearch, elastic, logstash, kibana",
    "emr": "emr",
    "etcd": "etcd, etcdserver",
    "flink": "flink",
    "gcp": "gcp, google cloud, google api, gcloud, googleapis, bigquery, dataproc, dataflow, "
    "gcs, gke, pubsub, composer",
    "glue": "glue",
    "hbase": "hbase, region server, regionserver",
    "hdinsight": "hdinsight, hd insight",
    "hdfs": "hdfs, name node, namenode, data node, datanode, dfs, journal node",
    "hive": "hive, metastore, hiveserver2, hs2, tez, beeline",
    "impala": "impala, impalad",
    "jupyter": "jupyter",
    "kafka": "kafka",
    "kubernetes": "kubernetes, k8s, kube, pod, kubelet, kubectl, gke, eks, aks",
    "livy": "livy",
    "mysql": "mysql, my sql, mariadb, innodb",
    "nifi": "nifi, ni fi",
    "oozie": "oozie",
    "oracle": "oracle, ora, tns, rman",
    "postgresql": "postgresql, postgres, postgre sql, psql, psycopg, psycopg2, pg, pgbouncer, patroni",
    "redis": "redis",
    "redshift": "redshift",
    "snowflake": "snowflake",
    "spark": "spark, pyspark, databricks, lost executor, task set manager, dag scheduler, yarn scheduler",
    "sql server": "sql server, sqlserver, mssql",
    "trino": "trino, presto",
    "yarn": "yarn, node manager, nodemanager, resource manager, resourcemanager",
    "zeppelin": "zeppelin",
    "zookeeper": "zookeeper, zoo keeper, zk, znode",
}

CLOUDS = ("aws", "azure", "gcp")
PLATFORMS = (*CLOUDS, "cdp", "databricks", "dataproc", "emr", "glue", "hdinsight")
"""Other products run on these."""

IMPLIED_PRODUCTS = {
    **dict.fromkeys(("hdfs", "yarn", "hive", "hbase", "impala"), ("cdp",)),
    **dict.fromkeys(("glue", "databricks", "livy"), ("spark",)),
}

GENERAL_FAULTS = {"oom": "memory", "cpu": "processor", "network": "network", "service_down": "down", "code": "bug"}
"""Every fault of the class is a case of this one."""

BROAD_CLASSES: tuple[ErrorClass, ...] = ("data", "config", "code")
"""Two faults of one of these have little in common."""

COMMON_WORDS = """
not no job fail error exception cause run check file data name new use get one more out up all time log task service
server host user work status message code value issue problem need read because troubleshoot runbook solution scenario
symptom fix resolution step guide debug due failure cluster encounter too many big query sql insight fatal
"""
"""Every incident has these, so they say little even in a library where few runbooks happen to use them."""

STOP_WORDS = """
a an the and or but if then than so as at by for from in into of on onto to with is are was were be been being am it
its this that these those there here we you your our they their them he she i me my us do does did has have had will
would shall should can could may might must also just only very any each some such what which who when where while why
how about after before again still please see via per s t org com apache java lang net io info warn
"""
