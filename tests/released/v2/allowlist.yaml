# Every key that a whole package's file can have.
version: 2
twins:
  "shop.blocking.**.*": ["shop.aio.**.Async*", "shop.aio.**.*"]
  "shop.pages.*Sync*": "shop.pages.*Async*"
exclude: ["shop.blocking.debug.*"]
labels: {left: blocking, right: asyncio}
checks: [names, signatures, types]
direction: both
async-side: right
path: src
ignore-stale: false
rename:
  "*(timeout)": "*(deadline)"
allow:
  only-left:
    - names: ["orders.Client.cancel", "*.__del__"]
      reason: These cannot be awaited yet.
      when: python>=3
  unpaired:
    - AsyncWatcher
  return-type:
    - names: BaseSyncPage.size
      reason: An asynchronous page learns its size late.
