display_information:
  name: ARIA
  description: Finds the root cause of data-platform incidents in their logs.
  background_color: "#1d3557"
features:
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: ARIA
    always_online: true
  shortcuts:
    - name: Triage this
      type: message
      callback_id: aria_triage_this
      description: Find the cause of the ticket or log in a message
  slash_commands:
    - command: /aria
      description: Find the root cause of a ServiceNow incident
      usage_hint: INC0010001 | retriage INC0010001 since 2h | status | help
      should_escape: false
oauth_config:
  scopes:
    bot:
      - chat:write        # post and edit cards
      - commands          # /aria, and the shortcut
      - channels:history  # hear questions in threads, and find a post whose reply was lost
      - groups:history    # the same in a private channel
      - im:history        # direct messages
      - mpim:history      # mentions in group messages; optional
      - files:read        # uploaded logs
      - files:write       # charts; optional, since without it a chart comes as text
      - channels:read     # find the channel, and its members
      - groups:read       # the same for a private channel
      - users:read        # tell members from guests, and name the approver
      - usergroups:read   # user groups as readers or approvers
settings:
  socket_mode_enabled: true
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events:
      - message.channels
      - message.groups
      - message.im
      - message.mpim
      - app_home_opened
