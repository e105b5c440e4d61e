tray-agent = 智能体：{ $name }
tray-requests = { $count ->
    [0] 没有请求
   *[other] 回复 { $count } 个请求
}
