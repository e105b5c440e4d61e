tool-status = 检查连接
    .purpose = 告诉智能体 Tabrein 是否就绪。
    .did = 检查了连接

tool-list_tabs = 查看已打开的标签页
    .purpose = 列出各标签页的标题和网址。
    .did = 查看了标签页列表

tool-open_tab = 打开标签页
    .purpose = 在新标签页中打开网页。
    .did = 打开了一个标签页

tool-navigate = 前往其他网页
    .purpose = 让标签页前往某个网址、后退或前进。
    .did = 前往了其他网页

tool-close_tab = 关闭标签页
    .purpose = 关闭不再需要的标签页。
    .did = 关闭了一个标签页

tool-arrange_tabs = 整理标签页
    .purpose = 将标签页分组、移动或切换到前台。
    .did = 整理了标签页

tool-release_tab = 交还标签页
    .purpose = 停止在某个标签页中工作，也可对智能体隐藏它。
    .did = 交还了一个标签页

tool-read_page = 阅读网页
    .purpose = 读取网页上的文字、链接和按钮。
    .did = 阅读了一个网页

tool-find = 在网页中查找
    .purpose = 在网页上查找文字。
    .did = 在网页中进行了查找

tool-screenshot = 截图
    .purpose = 为网页截图，并遮盖隐私内容。
    .did = 截了一张图

tool-wait_for = 等待网页
    .purpose = 等待某些内容出现或消失。
    .did = 等待了网页

tool-scroll = 滚动
    .purpose = 滚动网页或列表。
    .did = 滚动了网页

tool-click = 点击
    .purpose = 点击按钮和链接。
    .did = 进行了一次点击

tool-hover = 悬停
    .purpose = 将指针停在某处，以展开菜单或提示。
    .did = 悬停了指针

tool-drag = 拖动
    .purpose = 把内容拖到网页上的其他位置。
    .did = 进行了一次拖动

tool-type_text = 输入文字
    .purpose = 在输入框和文档中输入文字。
    .did = 输入了文字

tool-fill_form = 填写表单
    .purpose = 一次填写多个输入框。
    .did = 填写了表单

tool-press_key = 按键
    .purpose = 按下回车等按键，以及复制、粘贴等快捷键。
    .did = 按下了按键

tool-handle_dialog = 回应弹窗
    .purpose = 在网页询问时按下“确定”或“取消”。
    .did = 回应了一个弹窗

tool-read_console = 读取网页的错误信息
    .purpose = 帮助查明网页为何无法正常工作。
    .did = 读取了网页的错误信息

tool-read_network = 查看网页加载的内容
    .purpose = 列出网页向服务器请求了什么，以及哪些请求失败。
    .did = 查看了网页加载的内容

tool-batch = 一次执行多个步骤
    .purpose = 为多步骤任务节省时间。每一步都遵守你的规则。
    .did = 开始执行多个步骤

tool-ask_user = 向你提问
    .purpose = 向你提问，或把某一步（例如登录）交给你完成。
    .did = 向你提了一个问题

tool-run_javascript = 在网页中运行代码
    .purpose = 完成点击和输入无法完成的操作。
    .risk = 代码可以做你在该网站上能做的任何事，还能绕过隐私遮盖。
    .did = 在网页中运行了代码

tool-upload_file = 上传文件
    .purpose = 从你选择的文件夹中附加文件。
    .risk = 上传文件夹中的任何文件都可能被发送到网站。
    .did = 上传了文件

tool-read_storage = 读取 Cookie
    .purpose = 显示网站存储在浏览器中的内容，便于排查故障。
    .risk = 凭 Cookie 和存储的数据，就可能以你的身份登录。
    .did = 读取了网站存储的内容

tool-password_manager = 调出密码管理器
    .purpose = 让你用已保存的登录信息登录，智能体在此期间等待。
    .risk = 标签页会切换到前台并显示你保存的登录信息，智能体随后可能提交它。
    .did = 调出了密码管理器

tool-read_performance = 测量网页速度
    .purpose = 显示网页加载花了多长时间及其原因。
    .risk = 它会显示网页加载过哪些网址。
    .did = 测量了网页速度

tool-watch_page = 关注网页变化
    .purpose = 在网页发生变化（例如构建结束）时察觉。
    .risk = 标签页会被持续读取，最长一小时，即使你正在使用它。
    .did = 关注了网页变化

tool-record = 记录操作步骤
    .purpose = 保存任务的步骤，以便重复执行。
    .risk = 草稿中会写明智能体用过的网页和控件。
    .did = 记录了操作步骤

tool-download_file = 下载文件
    .purpose = 把网站上的文件保存到你选择的文件夹。
    .risk = 凡是你的账号能访问的文件，都可能被存到你的磁盘上。
    .did = 保存了一个文件

tool-bookmarks = 管理书签
    .purpose = 为你把网页加入书签。
    .risk = 书签栏中的书签可以被添加、重命名，以及按网址查找。
    .did = 使用了书签

tool-extensions = 检查其他扩展程序
    .purpose = 找出妨碍网页的扩展程序。
    .risk = 智能体可以得知某个扩展程序是否已安装，并请你移除它。
    .did = 查找了扩展程序
