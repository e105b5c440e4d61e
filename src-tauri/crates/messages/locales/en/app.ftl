state-check-settings = Check the settings file
state-paused-unsaved = Paused, but not saved
state-paused = Paused
state-paused-until = Paused until { $time }
state-waiting = Waiting for you
state-not-set-up = Waiting for set-up
state-no-extension = Waiting for the extension
state-disconnected = No browser connected
state-working = An agent is at work
state-ready = Ready

tray-starting = Starting
tray-pause = Pause
tray-pause-quarter = Pause for 15 minutes
tray-pause-hour = Pause for an hour
tray-changes = Allow changes
tray-login = Start at login
tray-open = Open Tabrein
tray-quit = Quit
tray-browser = Browser: { $name }
tray-agent = Agent: { $name }
tray-no-agent = No agent connected
tray-more-agents = and { $count } more
tray-requests = { $count ->
    [0] No requests
    [one] Answer 1 request
   *[other] Answer { $count } requests
}

app-not-added = Not added: { $cause }.
app-listed-already = Not added: that is in the list already.
app-no-such-folder = Not added: there is no such folder.
app-own-folder = Not added: that folder is Tabrein's own. Choose another.
app-odd-folder = Not added: that folder's name cannot be stored. Choose another.
app-not-a-number = Not saved: write a whole number, in digits alone.
app-out-of-range = Not saved: write a number from { $least } to { $most }.
app-preview-too-long = The preview takes { $kilobytes } kB at most. Paste less.
app-not-answered = Not answered: { $cause }
app-not-revoked = Not revoked: { $cause }
app-not-stored = Not stored: { $cause }
app-not-removed = Not removed: { $cause }
app-stop-not-saved = The stop of one agent could not be saved, so Tabrein tried to pause them all. { $cause }
app-pick-uploads = Choose a folder that agents may upload from
app-pick-downloads = Choose the folder for agents' downloads
app-pick-export = Export the history
app-permission-needs-browser = Only your browser can allow this, and it is not connected. Open it, then try again.
app-cannot-open = Cannot open { $path }: { $cause }. Open it in a text editor yourself.
app-no-clipboard = Cannot use the clipboard: { $cause }. Select the text and copy it by hand.
app-not-checked = Nothing has been checked yet. Try again.
app-no-browser = Found no browser to set up. Install Chrome, Chromium, Edge or Brave, then try again.
app-partly-removed = { $failures } Everything else was removed.
app-test-refused = An agent would not get your tabs now. { $outcome }.
app-test-failed = Tabrein did not answer: { $cause }. Health shows what is wrong.
app-cannot-watch = Cannot watch for changes: { $cause }. Raise the system's limit on watched files, then restart.
app-login-temporary = Tabrein runs from a place that will be gone at the next login. Quit it, drag it to Applications in the Finder, and start it from there.
app-login-failed = Cannot change Start at login: { $cause }. Use the system's own settings.
