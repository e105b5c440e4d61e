# What an agent does. The value follows "wants to" or "Tried to", and `.done` is what History says once it is done.
# `.done` never holds what was typed.

do-read = read a page
    .done = read { $page }
do-find = read a page
    .done = searched { $page }
do-wait = read a page
    .done = waited for { $page }
do-scroll = read a page
    .done = scrolled { $page }
do-screenshot = take a screenshot of a page
    .done = took a screenshot of { $page }
do-status = see which browsers are connected
    .done = checked the connection
do-list = list your tabs
    .done = looked at the list of your tabs
do-open = open { $address } in a new tab
    .done = opened { $address } in a new tab
do-navigate = take a tab to { $address }
    .done = opened { $address }
do-close = close a tab
    .done = closed a tab
do-release = hand a tab back to you
    .done = handed a tab back to you
do-hide = hide a tab from all agents
    .done = hid a tab from all agents
do-focus-tabs = focus { $count } of your tabs
    .done = brought { $count } of your tabs to the front
do-group-tabs = group { $count } of your tabs
    .done = grouped { $count } of your tabs
do-ungroup-tabs = ungroup { $count } of your tabs
    .done = ungrouped { $count } of your tabs
do-move-tabs = move { $count } of your tabs
    .done = moved { $count } of your tabs
do-ask = ask you a question
    .done = asked you a question
do-batch = do { $count } steps at once
    .done = began a plan of { $count } steps

## $press is one of the presses below, with the keys that are held.

do-click = { $press } { $target }
    .done = { $press }ed { $target }
press = { $count ->
    [2] double-{ $button }
    [3] triple-{ $button }
   *[other] { $button }
}
press-left = click
press-right = right-click
press-middle = middle-click
do-hover = hover over { $target }
    .done = pointed at { $target }
do-drag = drag { $source } to { $target }
    .done = dragged { $source } to { $target }
do-drop = drag { $source } onto { $target }
do-choose = choose { $target }

do-type = type { $text } into { $target }
    .done = typed into { $target }
do-type-at-caret = type { $text } at the caret
    .done = typed where the cursor was
do-append = add { $text } at the end of { $target }
    .done = added text at the end of { $target }
do-replace = replace { $passage } with { $text } in { $target }
    .done = replaced some text in { $target }
do-delete-passage = delete { $passage } from { $target }
    .done = deleted some text from { $target }
do-clear = delete all that is in { $target }
    .done = emptied { $target }
do-set = set { $target } to { $text }
    .done = filled in { $target }
do-overwrite = { $edit }, even over content that it was not shown
    .done = { $edit }, even over content that it was not shown
do-submit = { $edit }, and press Enter
    .done = { $edit }, and pressed Enter
do-select = select { $text }
    .done = selected some text
do-press = press { $keys }
    .done = pressed { $keys }
do-press-on = press { $keys } on { $target }
do-press-firing = press { $keys }, which fires { $target }
key-to-paste = { $key } to paste { $text }
key-unnamed = a key
on-target = { $action } on { $target }
joined-and = { $first } and { $second }
joined-then = { $first }, then { $second }

do-answer-dialog = answer the page's dialog with { $text }
    .done = typed an answer to the page's pop-up question
do-accept-dialog = accept the page's dialog
    .done = said OK to the page's pop-up question
do-dismiss-dialog = dismiss the page's dialog
    .done = cancelled the page's pop-up question

do-read-console = read a page's console
    .done = read the error messages of { $page }
do-read-network = list a page's requests
    .done = looked at what { $page } loads
do-read-performance = read how fast a page loaded
    .done = measured how fast { $page } loaded
do-read-stored-names = read the names of this site's { $what }
    .done = read the names of the site's { $what }
do-read-stored-values = read the names and values of this site's { $what }
    .done = read the names and values of the site's { $what }
stored-cookies = cookies
stored-local = local storage
stored-session = session storage
do-run = run code in a page
    .done = ran code in { $page }
do-run-code = run this code in the page ({ $all } characters):{ $code }
do-run-long-code = run code in the page, of which only { $shown } of { $all } characters are shown:{ $code }
do-offer-login = bring a tab to the front, and offer your saved login in { $target }
    .done = offered you your saved login in { $target }
do-watch = keep reading a page in the background
    .done = began to watch { $page } for changes
do-fetch-watched = read what it has seen of a page
    .done = read the changes on a page that it watched
do-start-recording = start recording its own actions
    .done = began to note down its own steps
do-stop-recording = stop recording its own actions
    .done = stopped noting down its own steps
do-upload = upload { $files } to { $target }
    .done = uploaded { $files } to { $target }
do-download = download { $address }
    .done = saved a file from { $address }
do-download-by-click = click { $target }, and save the file that it downloads
    .done = clicked { $target }, and saved a file
do-download-from = download from { $target }
do-download-any = download a file
    .done = saved a file
do-find-bookmark = look for a bookmark of { $address }
    .done = looked for a bookmark of { $address }
do-bookmark = put { $address } on your bookmarks bar
    .done = put { $address } on your bookmarks bar
bookmark-titled = { $action } as { $title }
do-find-extension = see whether you have the extension { $name }
    .done = looked for the extension { $name }
do-remove-extension = suggest removing the extension { $name }
    .done = suggested removing the extension { $name }

## What it is done to, and with

control-named = the { $noun } { $name }
control-unnamed = an unnamed { $noun }
control-noun = { $role ->
    [button] button
    [link] link
    [field] field
    [list] list
    [menuitem] menu item
    [checkbox] checkbox
    [radio] choice
    [switch] switch
    [tab] tab
    [option] option
    [slider] slider
    [row] row
    [heading] heading
    [dialog] dialog
   *[other] element
}
control-dialog-ok = the dialog's OK
control-focused = the field that has the focus
control-unknown = something on the page
control-in-record = { $control } in { $record }
control-in-row = { $control } in the row { $row }
page-untitled = a page
text-secret = the secret { $name }
text-unshown = some text
text-cut = { $start }… (the first { $shown } of { $all } characters)
text-in-format = { $text } as { $format }
