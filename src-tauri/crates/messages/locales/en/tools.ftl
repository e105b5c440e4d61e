# Each tool's name, what it is for, its risk if it is off by default, and what History says of it with no details.

tool-status = Check the connection
    .purpose = Tells the agent whether Tabrein is ready.
    .did = Checked the connection

tool-list_tabs = See your open tabs
    .purpose = Lists the titles and addresses of your tabs.
    .did = Looked at the list of tabs

tool-open_tab = Open a tab
    .purpose = Opens a page in a tab of its own.
    .did = Opened a tab

tool-navigate = Go to another page
    .purpose = Takes a tab to an address, back or forward.
    .did = Went to another page

tool-close_tab = Close a tab
    .purpose = Closes a tab that is no longer needed.
    .did = Closed a tab

tool-arrange_tabs = Arrange tabs
    .purpose = Groups tabs, moves them, or brings one to the front.
    .did = Arranged tabs

tool-release_tab = Hand a tab back
    .purpose = Stops working in a tab, and can hide it from agents.
    .did = Handed a tab back

tool-read_page = Read a page
    .purpose = Reads the text, links and buttons of a page.
    .did = Read a page

tool-find = Search a page
    .purpose = Looks for words on a page.
    .did = Searched a page

tool-screenshot = Take a screenshot
    .purpose = Takes a picture of a page, with private details covered.
    .did = Took a screenshot

tool-wait_for = Wait for a page
    .purpose = Waits until something shows or goes away.
    .did = Waited for a page

tool-scroll = Scroll
    .purpose = Scrolls a page or a list.
    .did = Scrolled a page

tool-click = Click
    .purpose = Clicks buttons and links.
    .did = Clicked something

tool-hover = Point at things
    .purpose = Rests the pointer on something, to open a menu or a tip.
    .did = Pointed at something

tool-drag = Drag
    .purpose = Drags something to another place on a page.
    .did = Dragged something

tool-type_text = Type
    .purpose = Types into fields and documents.
    .did = Typed something

tool-fill_form = Fill in a form
    .purpose = Fills in several fields at once.
    .did = Filled in a form

tool-press_key = Press keys
    .purpose = Presses keys such as Enter, and shortcuts such as copy and paste.
    .did = Pressed keys

tool-handle_dialog = Answer pop-up questions
    .purpose = Presses OK or Cancel when a page asks.
    .did = Answered a pop-up question

tool-read_console = Read a page's error messages
    .purpose = Helps to find out why a page does not work.
    .did = Read a page's error messages

tool-read_network = See what a page loads
    .purpose = Lists what a page has asked its servers for, and what failed.
    .did = Looked at what a page loads

tool-batch = Do several steps at once
    .purpose = Saves time on a job with many steps. Each step follows your rules.
    .did = Began several steps

tool-ask_user = Ask you a question
    .purpose = Asks you, or hands a step over to you, such as signing in.
    .did = Asked you a question

tool-run_javascript = Run code in a page
    .purpose = Does things in a page that clicking and typing cannot.
    .risk = Code can do anything that you can do on a site, and can get around the masking of private details.
    .did = Ran code in a page

tool-upload_file = Upload files
    .purpose = Attaches files from folders that you choose.
    .risk = Any file in your upload folders can be sent to a site.
    .did = Uploaded a file

tool-read_storage = Read cookies
    .purpose = Shows what a site has stored in your browser, to track down a fault.
    .risk = Cookies and stored values can be enough to sign in as you.
    .did = Read what a site has stored

tool-password_manager = Call up your password manager
    .purpose = Lets you sign in with a saved login while the agent waits.
    .risk = A tab comes to the front and offers your saved login, which the agent could then submit.
    .did = Called up your password manager

tool-read_performance = Measure a page's speed
    .purpose = Shows how long a page took to load, and why.
    .risk = It shows which addresses a page has loaded.
    .did = Measured a page's speed

tool-watch_page = Watch a page for changes
    .purpose = Notices when a page changes, such as a build that ends.
    .risk = A tab goes on being read for up to an hour, also while you use it.
    .did = Watched a page for changes

tool-record = Note down its steps
    .purpose = Keeps the steps of a job, so that it can be repeated.
    .risk = A draft names the pages and controls that the agent used.
    .did = Noted down its steps

tool-download_file = Download files
    .purpose = Saves files from sites into folders that you choose.
    .risk = Any file that your logins reach can be put on your disk.
    .did = Saved a file

tool-bookmarks = Keep bookmarks
    .purpose = Bookmarks pages for you.
    .risk = Bookmarks on your bar can be added, renamed, and looked up by address.
    .did = Used your bookmarks

tool-extensions = Check your other extensions
    .purpose = Finds an extension that gets in the way of a page.
    .risk = An agent can learn whether an extension is installed, and ask you to remove it.
    .did = Looked for an extension
