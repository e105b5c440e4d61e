page-home = 主页
page-history = 历史记录
page-agents = 智能体
page-rules = 规则
page-privacy = 隐私
page-health = 运行状况
page-settings = 设置
page-setup = 初始设置
page-requests = 请求

frame-pages = 页面
frame-problem = 有问题
frame-no-tray = 此桌面没有托盘。要找回这个窗口，请再次启动 Tabrein。
frame-unreachable = 窗口无法连接到应用：{ $cause }。请退出 Tabrein 后重新启动。
switch-pause = 暂停
switch-changes = 允许更改

add = 添加
advanced = 高级
back = 上一步
cancel = 取消
copy = 复制
copied = 已复制
dismiss = 关闭
remove-named = 移除 { $name }
save = 保存
save-named = 保存“{ $name }”
open-browser = 打开 { $name }
picture-of-page = 网页图片

broken-settings = 无法读取你的设置文件
    .hint = 在修复之前，智能体都处于暂停状态。
broken-settings-restore = 恢复上一份正常的设置
broken-settings-open = 打开文件
broken-settings-restored = 已恢复上一份正常的设置。损坏的文件已另存为 { $path }

requests-lead = { $count ->
    [0] 没有待处理的请求。
   *[other] 有 { $count } 个请求待处理。
}
requests-review = { $count ->
   *[other] 查看 { $count } 个请求
}
requests-waiting = 等待你的回复
requests-clear = 清除已回复的请求
requests-empty = 智能体需要你批准或有问题要问时，会显示在这里。
request-question = 提问
    .summary = 智能体的问题
request-approval = 审批
    .summary = 智能体想做的事
request-asks = { $agent } 向你提问
request-asks-on = { $agent } 在 { $site } 上向你提问
request-wants = { $agent } 请求批准
request-wants-on = { $agent } 在 { $site } 上请求批准
request-chosen = 你的选择：{ $choice }
request-gone = 已不再等待
request-show-tab = 显示标签页
request-why = 询问你的原因：
request-page-words = 网页自己的说法
    .heading = 网页自己的说法，未必属实
request-answer = 你的回答
    .example = 如有需要，请在此回答。智能体会读到这些内容，请勿写入密码。
request-scroll = 在框内滚动以阅读全部内容。
