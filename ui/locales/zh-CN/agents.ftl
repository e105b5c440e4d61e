home-lead-paused = 暂停结束之前，智能体无法在你的浏览器中做任何事。
home-lead-read-only = 智能体可以阅读，但不能做任何更改。
home-lead = 你的智能体正在浏览器中做的事。
home-pausing = 暂停所有智能体
home-pause-quarter = 15 分钟
home-pause-hour = 1 小时
home-pause = 直到我恢复
home-resume = 恢复
home-problems = { $count ->
   *[other] 有 { $count } 个问题需要你处理。
}
home-see-problems = 去查看
home-no-agent = 尚未设置任何智能体。
home-add-agent = 连接智能体
home-not-running = 当前未运行
home-using-tab = 在标签页 { $title } 中
home-using-untitled = 在一个没有标题的标签页中
home-no-tab = 它没有在任何标签页中工作。
home-no-picture = 没有图片。只有当标签页位于前台或智能体正在其中操作时，浏览器才会绘制它。
home-picture = { $agent } 正在使用的标签页
browser-closed = 浏览器已关闭
    .hint = 打开浏览器后，智能体即可工作。

agent-working = 工作中
agent-running = 运行中
agent-stopped = 已停止
agent-paused = 已暂停
agent-set-up = 已设置，但未运行
agent-gone = 未运行
agent-stop = 停止
    .named = 停止 { $agent }
agent-resume = 让它继续
    .named = 让 { $agent } 继续

agents-lead = 智能体的专属规则只能比通用规则更严格。
agents-choose = 智能体
agents-not-installed = 目前还无法连接。请先完成初始设置。
agents-own-name = 它自称 { $name }
agents-not-met = 请启动或重新启动 { $name }。它连接到浏览器之后，你就可以在这里为它设定专属规则。
agents-rules = 专属规则
agents-read-only = 只允许它阅读
    .hint = 它不能点击、输入或打开网页。
agents-only-listed = 仅限我列出的网站
    .hint = 关闭后，它可以访问通用规则允许的任何网站。
agents-sites = 它可访问的网站
    .hint = 如果列表为空，它哪里也去不了。
    .field = 此智能体可访问的网站
agents-read-sites = 它只能阅读的网站
    .hint = 不能点击或输入。
    .field = 此智能体可阅读的网站
agents-blocked = 对它屏蔽的网站
    .hint = 其他智能体仍可访问这些网站。
    .field = 要对此智能体屏蔽的网站
agents-tools = 它可以做的事（{ $all } 项中的 { $on } 项）
grants = 你已允许它做的事
    .hint = 暂无。你暂时允许或始终允许的事项会显示在这里。
grant-anywhere = 它可以{ $may }，{ $until }
grant-on-site = 在 { $site } 上，它可以{ $may }，{ $until }
grant-revoke = 撤销
    .named = 撤销：{ $grant }

clients = 这台电脑上的 AI 应用
    .hint = “连接”会更改该应用的设置并保留备份。之后请重新启动该应用。
clients-none = 这里没有找到 Tabrein 已知的任何 AI 应用。
clients-by-hand = 其他应用，或手动设置
clients-which = 哪个应用
client-other = 其他应用
client-snippet = 要粘贴的设置
client-copy = 复制设置
client-files = 把这些内容粘贴到 { $files }，然后重新启动该应用。
client-paste = 大多数支持 MCP 的应用都接受这种格式。把它粘贴到应用的设置中，然后重新启动该应用。
client-problem = 需要处理
client-connected = 已连接
client-connect = 连接
    .named = 连接 { $name }
client-disconnect = 断开连接
    .named = 断开 { $name }

history-lead = 智能体做过的事，最新的排在最前。
history-search = 搜索历史记录
history-agent = 哪个智能体
history-all-agents = 所有智能体
history-kind = 哪些步骤
history-kind-all = 全部
history-kind-changes = 更改
history-kind-refused = 被拒绝的
history-steps = 步骤
history-run = { $count ->
   *[other] { $time } · { $count } 个步骤
}
history-empty = 还没有智能体做过任何事。每个步骤结束后都会显示在这里。
history-no-match = 没有匹配的内容。请换个词或换个筛选条件。
history-more = 显示更早的步骤
history-picture = 图片
history-export = 导出…
history-exported = 已保存为 { $path }
history-clear = 清除…
    .title = 要清除历史记录吗？
    .text = 这会删除所有详情和图片，且无法撤销。一份只含时间、智能体和网站的简要日志会留在这台电脑上，供 `tabrein activity` 使用。
    .confirm = 清除
history-in-memory = 详情保留至浏览器关闭
history-on-disk = { $days ->
   *[other] 详情保留 { $days } 天
}
history-keep = 在这台电脑上保留详情
    .hint = 每次更改都附带一张图片。隐私内容会被遮盖，但网页上的其他文字不会。
history-days = 保留天数
    .hint = 1 到 365 天。已保留的内容会在到期或你清除时删除。
