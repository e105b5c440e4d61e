# Why the settings cannot be read or changed.

settings-invalid = { $path }, line { $line }: { $problem }. Correct that line, or delete the file to get the defaults.
settings-invalid-restorable = { $path }, line { $line }: { $problem }. Correct that line, or go back to the last settings that worked with `tabrein settings restore`.
settings-newer = { $path }, line { $line }: format version { $theirs } comes from a newer Tabrein; this one reads version { $ours }. Update Tabrein, or move the file aside.
settings-unreadable = Cannot read { $path }: { $cause }. Make it a file that you can read, or delete it.
settings-unwritable = Cannot write { $path }: { $cause }. Check the folder's permissions and free space.
settings-unwatchable = Cannot watch { $path } for changes: { $cause }. Check the system's limit on watched files.
settings-unknown-key = There is no setting `{ $key }`. The settings are: { $keys }.
settings-bad-value = Cannot set `{ $key }`: { $problem }. Nothing was changed.
settings-not-broken = There is no mistake in { $path }, so it was left as it is.
settings-no-good-copy = Tabrein has no earlier copy of { $path } to go back to. Correct the file, or delete it to get the defaults.
settings-no-home = Cannot find your home folder. Set TABREIN_HOME to the folder where Tabrein may keep its files.
settings-relative-home = Cannot resolve the folder { $path }: { $cause }. Set TABREIN_HOME to an absolute path.

# Causes. Each goes into a longer sentence.

settings-version = the format version must be { $version }, not { $value }
settings-range = { $key } must be a whole number from { $least } to { $most }, not { $value }
settings-not-protectable = `{ $name }` is neither a tool's name nor `secret`
settings-not-opt-in-tool = `{ $name }` is not a tool's name; the opt-in tools are: { $tools }
settings-not-tool = `{ $name }` is not a tool's name; the tools are: { $tools }
settings-for-all = `{ $key }` holds for all agents, and cannot be set for one
settings-not-list = `{ $key }` must be a table, written [{ $key }], not a list
settings-not-utf8 = the text is not UTF-8; save the file as UTF-8
settings-agent-name = no agent can have that name; use the one that `tabrein status` shows
settings-no-keys = the object is empty; put the keys to change in it
settings-no-agent-keys = the object is empty; put the keys to change in it, or set `agents.NAME` to null to remove an agent's rules
settings-takes-table = it is a table; name one of its keys, or give a JSON object
settings-takes-list = it takes a JSON list, such as '{ $example }'
settings-takes-switch = it takes true or false, not { $value }
settings-takes-other = { $value } is not a value it takes
file-special-space = (the line has a special space; type a plain one)
file-curly-quotes = (the line has curly quotes; type straight ones)
file-loop = its symbolic links form a loop
folder-not-whole = `{ $text }` is not a whole path; write one such as ~/Documents/outbox
pattern-too-large = the pattern `{ $pattern }` is too large; use smaller repeat counts
pattern-invalid = the pattern `{ $pattern }` is not a valid regular expression ({ $cause })
pattern-empty = the pattern `{ $pattern }` matches the empty string; make it need at least one character
word-empty = the entry has no letter or digit; write a word, a name or a phone number
word-too-long = the entry is too long; use at most { $most } characters
word-too-many = there are more than { $most } words to mask; remove some
site-examples = write example.com, *.example.com, localhost:3000, [::1] or a page's address
site-refused = `{ $site }` is not a site: { $cause }; { site-examples }
site-refused-unnamed = that is not a site: { $cause }; { site-examples }
site-scheme = only http and https addresses name one
site-email = it looks like an email address
site-several = each site needs its own list entry
site-star = a star may only stand first, before a dot
site-port = its port is not a number up to 65535
site-empty-part = a part of its name is empty
site-no-subdomains = an address has no subdomains
site-network = a network is an IPv4 address and 1 to 32 bits, as in 10.0.0.0/8

# A change that could not be saved.

unsaved-paused = Paused, but that is not saved: it holds only until the browser quits. { $cause }
unsaved-read-only = Agents may not make changes, but that is not saved: it holds only until the browser quits. { $cause }
unsaved-no-browser = { $cause } No browser is connected, so nothing was stopped: agents can work in the next one that starts.
unsaved-unheard = { $cause } A browser did not answer either, and agents may go on in it: quit that browser to stop them.

# What the command line says of the settings.

cli-paused = Paused. No call reaches a page until `tabrein resume`.
cli-paused-for = { $minutes ->
    [one] Paused for 1 minute.
   *[other] Paused for { $minutes } minutes.
} `tabrein resume` ends the pause sooner.
cli-resumed = Resumed.
cli-acts-as-paused = { $cause } Until the file can be read, Tabrein acts as paused.
cli-restored = The last settings that worked are back. The file with the mistake is kept as { $path }
cli-list-unused = This list is not used until sites.mode is "listed" or "ask".
cli-list-in-force = Agents now reach only the sites in sites.read and sites.write.
cli-not-json = the value is not valid JSON ({ $cause }); put it in single quotes and double each backslash, as in '["ID-\\d+"]'
