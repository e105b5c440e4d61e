state-check-settings = 请检查设置文件
state-paused-unsaved = 已暂停，但未保存
state-paused = 已暂停
state-paused-until = 暂停至 { $time }
state-waiting = 等待你的回复
state-not-set-up = 等待完成设置
state-no-extension = 等待扩展程序连接
state-disconnected = 未连接浏览器
state-working = 智能体正在工作
state-ready = 就绪

tray-starting = 正在启动
tray-pause = 暂停
tray-pause-quarter = 暂停 15 分钟
tray-pause-hour = 暂停 1 小时
tray-changes = 允许更改
tray-login = 登录时启动
tray-open = 打开 Tabrein
tray-quit = 退出
tray-browser = 浏览器：{ $name }
tray-agent = 智能体：{ $name }
tray-no-agent = 没有智能体连接
tray-more-agents = 以及另外 { $count } 个
tray-requests = { $count ->
    [0] 没有请求
   *[other] 回复 { $count } 个请求
}

app-not-added = 未添加：{ $cause }。
app-listed-already = 未添加：列表中已有此项。
app-no-such-folder = 未添加：没有这个文件夹。
app-own-folder = 未添加：这是 Tabrein 自己的文件夹。请选择其他文件夹。
app-odd-folder = 未添加：无法保存该文件夹的名称。请选择其他文件夹。
app-not-a-number = 未保存：请只用数字写一个整数。
app-out-of-range = 未保存：请写一个 { $least } 到 { $most } 之间的数字。
app-preview-too-long = 预览最多接受 { $kilobytes } kB。请少粘贴一些。
app-not-answered = 未回复：{ $cause }
app-not-revoked = 未撤销：{ $cause }
app-not-stored = 未存储：{ $cause }
app-not-removed = 未移除：{ $cause }
app-stop-not-saved = 无法保存对单个智能体的停止，因此 Tabrein 已尝试暂停所有智能体。{ $cause }
app-pick-uploads = 选择智能体可以从中上传文件的文件夹
app-pick-downloads = 选择智能体保存下载文件的文件夹
app-pick-export = 导出历史记录
app-permission-needs-browser = 只有浏览器才能授予此权限，但它尚未连接。请打开浏览器后重试。
app-cannot-open = 无法打开 { $path }：{ $cause }。请自行用文本编辑器打开。
app-no-clipboard = 无法使用剪贴板：{ $cause }。请选中文字后手动复制。
app-not-checked = 尚未进行任何检查。请重试。
app-no-browser = 没有找到可以设置的浏览器。请安装 Chrome、Chromium、Edge 或 Brave 后重试。
app-partly-removed = { $failures } 其余内容均已移除。
app-test-refused = 智能体目前无法获取你的标签页。{ $outcome }。
app-test-failed = Tabrein 没有响应：{ $cause }。“运行状况”页面会显示问题所在。
app-cannot-watch = 无法监视文件变化：{ $cause }。请提高系统对监视文件数量的限制，然后重新启动。
app-login-temporary = Tabrein 当前所在的位置在下次登录时将不复存在。请退出它，在“访达”中把它拖到“应用程序”，再从那里启动。
app-login-failed = 无法更改“登录时启动”：{ $cause }。请使用系统自带的设置。
