deed = { $kind ->
    [Pay] 付款
    [Send] 发送或发布内容
    [Delete] 删除内容
   *[Grant] 授予访问权限
}
reason-irreversible = 这看起来会{ deed }，而且可能无法撤销。
reason-chosen = 你已选择审批智能体的操作。
reason-protected = 智能体必须先征得同意，才能{ $may }。
reason-unsaved = 这可能会让你已输入的文字丢失。
reason-new-site = 你尚未允许此智能体访问 { $site }。
reason-cross-site = 此智能体看过你在 { $sites } 上的私人网页。这一操作可能把它看到的内容传给 { $to }。
reason-any-site = 任何网站
reason-more-sites = { $sites } 及另外 { $count } 个网站
summary-new-site = 在此网站上{ $may }，首先是：{ $summary }
summary-with-loss = { $summary }。{ $loss }
loss-typed = 你在 { $title } 中输入过文字，未保存的内容将会丢失
loss-unknown = Tabrein 无法查看 { $title }。其中未保存的文字将会丢失

may-read = 阅读网页
may-write = 阅读并操作网页
may-browse = 不经询问就打开和关闭网页
may-unattended = 点击、输入和操作，而无需每次询问
may-secret = 输入机密
may-tool = 使用“{ $tool }”
may-tool-with-values = 使用“{ $tool }”并读取其中的值
may-cross-site = 输入它在其他网站上看到的内容
may-irreversible = 不经询问就{ deed }
until-revoked = 直到你撤销为止
until-disconnected = 直到它断开连接为止
until-idle = 在它保持连接期间，以及最后一次操作后的一小时内
grant-anywhere = 此智能体可以{ $may }，{ $until }。
grant-on-site = 在 { $site } 上，此智能体可以{ $may }，{ $until }。

choice-decline = 拒绝回答
    .meaning = 智能体会得知你拒绝了。
choice-done = 完成
    .meaning = 智能体会继续工作，并读取你的回答。
choice-deny = 拒绝
    .meaning = 不执行这一操作。
choice-once = 仅允许一次
    .meaning = 仅限这一操作，仅限这一次。
choice-for-now = 暂时允许
choice-always = 始终允许

quote-title = 标题
quote-address = 网址
quote-link = 链接
quote-fires = 将触发
quote-record = 记录
quote-selected = 已选
quote-heading = 标题文字
quote-dialog = 对话框
quote-page = 网页
quote-amount = 金额
quote-field = 输入框
quote-more-rows = ……以及另外 { $count } 项
quote-ticked = （已勾选）
quote-not-ticked = （未勾选）
quote-hidden = （已隐藏）
quote-cut = [只显示前 { $count } 个字符，其余内容在标签页中。]
quote-maybe-cut = [标签页中可能还有更多内容。]

batch-finished = { $agent } 已完成一批步骤。
