# Why a stored file, a request or a secret cannot be used.

store-unusable = { $path } cannot be used: { $cause }. Check the disk, and the file's permissions.
store-damaged = { $path } is damaged ({ $cause }), and was left as it is. Mend or delete it.
store-newer = { $path } is from a newer Tabrein, and was left as it is. Upgrade Tabrein.
store-no-such-request = no request { $id } is waiting. `tabrein approvals` lists those that are.
store-no-tab-to-show = There is no tab to show: the request no longer waits, it is about no tab, or its tab has closed.
store-no-such-secret = there is no secret named { $name }. `tabrein secret list` shows those that there are.
store-no-keyring = the system's keyring cannot be used, and Tabrein keeps secrets nowhere else. Unlock it, or on Linux start a Secret Service such as gnome-keyring or KeePassXC. (The system says: { $cause })
store-secret-name = a secret's name is 1 to 64 letters, digits and - _ . @. Choose another.
store-secret-site = a secret needs a site where it may be typed. Name at least one.
store-secret-value = a secret is one line of 4 to 1,000 characters. Check the value.
store-secret-twin = another secret's name differs from this one only in case, which Windows ignores. Choose another.
store-secret-too-long = the system's keyring has no room for so long a value. Shorten it.
