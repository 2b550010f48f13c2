- id: data-pump-options
  class: config
  match:
    - 'ORA-(?:39005|39035|39038|39046|39050|39055|39071|39088|39091|39094|39124|39139|39155|39157|39173|39174|39180|39200|39208|39358)\b'
    - '(?:UDE|UDI)-000(?:1[0-48]|2[0-3])\b|LRM-001(?:04|1[0-68])\b'
  label: Data Pump was given options that it cannot use
  explanation: A parameter is wrong, conflicts with another, or does not suit this version or edition.
  rerun: will_fail
  owner: job
  next: Put the options in a parameter file, and check VERSION, the filters and the file names against the target.
  examples:
    - 'ORA-39088: file name cannot contain a path specification'
    - 'UDI-00010: multiple job modes requested, schema and tables.'

- id: data-pump-nothing-found
  class: data
  strength: plausible
  match: 'ORA-(?:31655|39039|39164|39165|39166|39168|39170)\b'
  label: Data Pump did not find what it was told to move
  explanation: No object in the database or the dump file fits the names and filters given.
  rerun: will_fail
  next: List the dump's contents with SQLFILE, and check the owner and the letter case of each name.
  examples: 'ORA-39166: Object SALES.ORDERS was not found.'

- id: data-pump-table-differs
  class: data
  match: 'ORA-(?:02372|02373|02374|39779|39840)\b'
  label: The dump does not fit the target table
  explanation: Rows in the dump cannot be converted to the target's columns or character set.
  rerun: will_fail
  next: Compare the table's definition and the character sets of both databases.
  examples: 'ORA-02374: conversion error loading table "SALES"."ORDERS"'

- id: data-pump-leftover
  class: config
  strength: plausible
  match: 'ORA-(?:31633|31634|31637|31684|39151)\b'
  label: Data Pump met an earlier job's leftovers
  explanation: A master table, a job or a target object of the same name is already there, or cannot be created.
  rerun: will_fail
  owner: job
  next: Look in DBA_DATAPUMP_JOBS for stopped jobs, and set TABLE_EXISTS_ACTION or a new JOB_NAME.
  examples: 'ORA-31634: job already exists'

- id: data-pump-privileges
  class: auth
  match: 'ORA-(?:39109|39122|39149|39154|39161|39181)\b'
  label: Data Pump lacks a role
  explanation: The user may not export or import other schemas' objects, or a policy hides rows from it.
  rerun: will_fail
  next: Check for DATAPUMP_EXP_FULL_DATABASE or DATAPUMP_IMP_FULL_DATABASE, on both ends of a network link.
  examples: 'ORA-39122: Unprivileged users may not perform REMAP_SCHEMA remappings.'

- id: data-pump-suspended
  class: disk
  match: 'ORA-39171\b'
  label: Data Pump is waiting for space
  explanation: The job is suspended until a tablespace gets room.
  rerun: may_help
  owner: platform
  next: Read DBA_RESUMABLE for the tablespace and add space; the job then goes on by itself.
  examples: 'ORA-39171: Job is experiencing a resumable wait.'
