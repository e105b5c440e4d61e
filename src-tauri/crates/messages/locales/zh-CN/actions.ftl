do-read = 阅读网页
    .done = 阅读了{ $page }
do-find = 阅读网页
    .done = 在{ $page }中进行了查找
do-wait = 阅读网页
    .done = 等待了{ $page }
do-scroll = 阅读网页
    .done = 滚动了{ $page }
do-screenshot = 为网页截图
    .done = 为{ $page }截了图
do-status = 查看已连接的浏览器
    .done = 检查了连接
do-list = 列出你的标签页
    .done = 查看了你的标签页列表
do-open = 在新标签页中打开 { $address }
    .done = 在新标签页中打开了 { $address }
do-navigate = 让标签页前往 { $address }
    .done = 打开了 { $address }
do-close = 关闭标签页
    .done = 关闭了一个标签页
do-release = 把标签页交还给你
    .done = 把一个标签页交还给了你
do-hide = 对所有智能体隐藏一个标签页
    .done = 对所有智能体隐藏了一个标签页
do-focus-tabs = 把你的 { $count } 个标签页切换到前台
    .done = 把你的 { $count } 个标签页切换到了前台
do-group-tabs = 把你的 { $count } 个标签页编为一组
    .done = 把你的 { $count } 个标签页编为了一组
do-ungroup-tabs = 把你的 { $count } 个标签页移出分组
    .done = 把你的 { $count } 个标签页移出了分组
do-move-tabs = 移动你的 { $count } 个标签页
    .done = 移动了你的 { $count } 个标签页
do-ask = 向你提问
    .done = 向你提了一个问题
do-batch = 一次执行 { $count } 个步骤
    .done = 开始执行一个包含 { $count } 个步骤的计划

do-click = { $press }{ $target }
    .done = { $press }了{ $target }
press = { $count ->
    [2] 双击（{ $button }）
    [3] 三击（{ $button }）
   *[other] { $button }
}
press-left = 点击
press-right = 右键点击
press-middle = 中键点击
do-hover = 把指针停在{ $target }上
    .done = 把指针停在了{ $target }上
do-drag = 把{ $source }拖到{ $target }
    .done = 把{ $source }拖到了{ $target }
do-drop = 把{ $source }拖放到{ $target }上
do-choose = 选择{ $target }

do-type = 在{ $target }中输入{ $text }
    .done = 在{ $target }中输入了文字
do-type-at-caret = 在光标处输入{ $text }
    .done = 在光标处输入了文字
do-append = 在{ $target }末尾添加{ $text }
    .done = 在{ $target }末尾添加了文字
do-replace = 把{ $target }中的{ $passage }替换为{ $text }
    .done = 替换了{ $target }中的部分文字
do-delete-passage = 从{ $target }中删除{ $passage }
    .done = 从{ $target }中删除了部分文字
do-clear = 删除{ $target }中的全部内容
    .done = 清空了{ $target }
do-set = 把{ $target }设为{ $text }
    .done = 填写了{ $target }
do-overwrite = { $edit }，即使会覆盖它未曾看到的内容
    .done = { $edit }，即使会覆盖它未曾看到的内容
do-submit = { $edit }，并按回车键
    .done = { $edit }，并按了回车键
do-select = 选中{ $text }
    .done = 选中了部分文字
do-press = 按下 { $keys }
    .done = 按下了 { $keys }
do-press-on = 在{ $target }上按下 { $keys }
do-press-firing = 按下 { $keys }，这会触发{ $target }
key-to-paste = { $key } 以粘贴{ $text }
key-unnamed = 某个键
on-target = 在{ $target }上{ $action }
joined-and = { $first }并{ $second }
joined-then = { $first }，然后{ $second }

do-answer-dialog = 用{ $text }回答网页的弹窗
    .done = 输入了对网页弹窗的回答
do-accept-dialog = 在网页的弹窗中点“确定”
    .done = 在网页的弹窗中点了“确定”
do-dismiss-dialog = 在网页的弹窗中点“取消”
    .done = 在网页的弹窗中点了“取消”

do-read-console = 读取网页的控制台
    .done = 读取了{ $page }的错误信息
do-read-network = 列出网页的请求
    .done = 查看了{ $page }加载的内容
do-read-performance = 读取网页的加载速度
    .done = 测量了{ $page }的加载速度
do-read-stored-names = 读取此网站{ $what }的名称
    .done = 读取了该网站{ $what }的名称
do-read-stored-values = 读取此网站{ $what }的名称和值
    .done = 读取了该网站{ $what }的名称和值
stored-cookies = Cookie
stored-local = 本地存储
stored-session = 会话存储
do-run = 在网页中运行代码
    .done = 在{ $page }中运行了代码
do-run-code = 在网页中运行以下代码（{ $all } 个字符）：{ $code }
do-run-long-code = 在网页中运行代码，共 { $all } 个字符，这里只显示 { $shown } 个：{ $code }
do-offer-login = 把标签页切换到前台，并在{ $target }中显示你保存的登录信息
    .done = 在{ $target }中显示了你保存的登录信息
do-watch = 在后台持续阅读网页
    .done = 开始关注{ $page }的变化
do-fetch-watched = 读取它在网页上看到的变化
    .done = 读取了所关注网页的变化
do-start-recording = 开始记录自己的操作
    .done = 开始记录自己的操作
do-stop-recording = 停止记录自己的操作
    .done = 停止了记录自己的操作
do-upload = 把 { $files } 上传到{ $target }
    .done = 把 { $files } 上传到了{ $target }
do-download = 下载 { $address }
    .done = 从 { $address } 保存了一个文件
do-download-by-click = 点击{ $target }，并保存下载的文件
    .done = 点击了{ $target }，并保存了一个文件
do-download-from = 从{ $target }下载
do-download-any = 下载文件
    .done = 保存了一个文件
do-find-bookmark = 查找 { $address } 的书签
    .done = 查找了 { $address } 的书签
do-bookmark = 把 { $address } 加入你的书签栏
    .done = 把 { $address } 加入了你的书签栏
bookmark-titled = { $action }，名称为 { $title }
do-find-extension = 查看你是否装有扩展程序 { $name }
    .done = 查找了扩展程序 { $name }
do-remove-extension = 建议移除扩展程序 { $name }
    .done = 建议移除扩展程序 { $name }

control-named = { $noun } { $name }
control-unnamed = 未命名的{ $noun }
control-noun = { $role ->
    [button] 按钮
    [link] 链接
    [field] 输入框
    [list] 列表
    [menuitem] 菜单项
    [checkbox] 复选框
    [radio] 单选项
    [switch] 开关
    [tab] 选项卡
    [option] 选项
    [slider] 滑块
    [row] 行
    [heading] 标题
    [dialog] 对话框
   *[other] 元素
}
control-dialog-ok = 弹窗的“确定”
control-focused = 当前获得焦点的输入框
control-unknown = 网页上的某个内容
control-in-record = { $record } 中的{ $control }
control-in-row = { $row } 一行中的{ $control }
page-untitled = 某个网页
text-secret = 机密 { $name }
text-unshown = 一些文字
text-cut = { $start }…（共 { $all } 个字符，这里是前 { $shown } 个）
text-in-format = { $text }（{ $format } 格式）
