tray-agent = Agent: { $name }
tray-requests = { $count ->
    [0] No requests
    [one] Answer 1 request
   *[other] Answer { $count } requests
}
