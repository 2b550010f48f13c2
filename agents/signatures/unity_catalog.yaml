- id: unity-catalog-securable-missing
  class: config
  match:
    - '(?:CATALOG|METASTORE|EXTERNAL_LOCATION|STORAGE_CREDENTIAL|DAC|SHARE|RECIPIENT|PROVIDER|PRINCIPAL)_DOES_NOT_EXIST'
    - 'NO_SUCH_(?:CATALOG|STORAGE_CREDENTIAL|EXTERNAL_LOCATION)_EXCEPTION|NoSuch(?:Catalog|StorageCredential|ExternalLocation)Exception|UC_(?:CATALOG|VOLUME)_NOT_FOUND'
    - 'No metastore assigned for the current workspace|Metastore storage root URL does not exist'
  label: Unity Catalog does not have the securable
  explanation: The job names a catalog, volume, location or credential that this workspace's metastore does not hold.
  rerun: will_fail
  next: Run SHOW CATALOGS or SHOW EXTERNAL LOCATIONS as the job's identity, and check the workspace's bindings.
  examples:
    - '[NO_SUCH_CATALOG_EXCEPTION] Catalog ''sales'' was not found.'
    - 'EXTERNAL_LOCATION_DOES_NOT_EXIST: External Location ''landing'' does not exist.'

- id: unity-catalog-unsupported
  class: config
  match:
    - '\bUC_\w{1,60}(?:NOT_SUPPORTED|UNSUPPORTED|NOT_ENABLED|DISABLED|NOT_ALLOWED)|\bUC_INVALID_NAMESPACE'
    - '(?:is|are) not supported (?:in|with|on) (?:Unity Catalog|(?:shared|standard|assigned|dedicated|single user) (?:access mode|clusters?|compute))'
    - 'ROW_COLUMN_ACCESS_POLICIES_NOT_SUPPORTED|\bUC_HIVE_METASTORE_\w{1,40}EXCEPTION'
  label: Unity Catalog does not allow this here
  explanation: The command, path or format does not work with Unity Catalog on this kind of compute.
  rerun: will_fail
  owner: job
  next: Check the cluster's access mode and runtime version against what the command needs.
  examples: '[UC_FILE_SCHEME_FOR_TABLE_CREATION_NOT_SUPPORTED] Creating a table with file scheme dbfs is refused.'

- id: unity-catalog-storage-access
  class: auth
  match:
    - 'Failed to (?:get|generate|acquire) (?:temporary |a )?(?:credentials|SAS token) for'
    - 'UC_(?:IAM_ROLE_NON_SELF_ASSUMING|AZURE_CREDENTIAL_NOT_FOUND|FAILED_TO_ASSUME)|IAM role for this storage credential was found to be non self-assuming'
    - 'PERMISSION_DENIED: .{0,160}(?:storage credential|external location|access connector|managed identity)'
  label: Unity Catalog cannot reach the storage
  explanation: The storage credential's role or identity has no access to the path, or the user has none to the credential.
  rerun: will_fail
  owner: platform
  next: Run Test connection on the external location, then check the role's trust policy and its grants on the bucket.
  examples: 'PERMISSION_DENIED: The storage credential ''lake'' cannot list the path.'
