# A client may unpack the bundle without execute bits, so /bin/sh is given this file, and it puts the binary's back.
binary="${0%/*}/bin/tabrein"
[ -x "$binary" ] || /bin/chmod u+x "$binary" || exit
exec "$binary" "$@"
