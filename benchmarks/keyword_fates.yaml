# What each twin's method that takes `**kwargs` does with a keyword that no function names, in the releases that
# packages.py installs. The labels are model-labelled, by following each call in the source, and owe nothing to attrcheck.
# A method goes by the left twin's name. One that ends in `:left` or `:right` is meant for that twin alone.
# The first pattern that fits a method gives its label.

# Nothing reads the keyword, here or in any function that it is handed to.
dropped:
  redis:
    - AbstractConnection.disconnect
    - AbstractConnection.send_command
    - BlockingConnectionPool.get_connection
    - ConnectionPool.get_connection
    - DefaultCommandExecutor.execute_transaction
    - MaintNotificationsConnectionHandler.handle_maintenance_completed_notification
    - MultiDBClient.transaction
    - PushNotificationsParser.handle_push_response
    - Redis.transaction
    - RedisCluster.transaction
    - SearchCommands.sugadd
    - _HiredisParser.on_connect

# It is handed on to a function that lacks it, which raises TypeError.
refused:
  elasticsearch: [Document.bulk, Document.esql_execute, Document.exists, Document.get, Document.mget, Index.*, VectorStore.delete]
  openai: [SyncX509WorkloadIdentityAuth.send_api_request]
  pymongo: [Collection.find, Collection.find_one, Collection.find_raw_batches, Database.dereference]
  redis:
    - ClusterPubSub.execute_command:right
    - DefaultCommandExecutor.execute_pubsub_run
    - DefaultCommandExecutor.pubsub
    - MultiDBClient.pubsub
    - Redis.pubsub
    - RedisCluster.from_url:right
    - RedisCluster.pubsub

# The method is abstract, or raises whatever it is given.
no body:
  redis:
    - "*.himport_*"
    - AbstractStrategy.execute_command:left
    - ClusterManagementCommands.hotkeys_*
    - ConnectionPoolInterface.get_connection
    - ExecutionStrategy.execute_command
    - MaintNotificationsAbstractConnection.send_command
    - ManagementCommands.command_info
    - ManagementCommands.debug_segfault
    - ManagementCommands.memory_*
    - SyncCommandExecutor.*

# It is read, and then discarded since a list of allowed keys lacks it.
filtered:
  redis: ["RedisCluster.from_url:left"]

# It is sent to the server, stored, or handed to a function that is chosen at run time, such as a response callback.
used:
  elasticsearch: [Document.delete, Document.save, Document.update]
  pymongo: [ClientEncryption.*, Collection.*, Database.*, MongoClient.list_databases]
  redis:
    - "*.*execute_command"
    - "*.*scan_iter"
    - "*.*subscribe"
    - "*.from_url"
    - "*.parse_response"
    - DefaultCommandExecutor.execute_pubsub_method
    - MaintNotificationsAbstractConnectionPool.update_connection_kwargs
    - ManagementCommands.shutdown
    - Sentinel.*_for
