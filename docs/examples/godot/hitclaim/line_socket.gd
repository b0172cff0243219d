# Lines of text over TCP. No call waits, and neither buffer grows without bound.

const Compat = preload("compat.gd")

const MAX_BUFFER_BYTES := 1 << 20
const MAX_READ_BYTES := 1 << 18  # in one call, so that a backlog is spread over frames
const LINE_FEED := 10

# Why the connection is over, or "" while it is not.
var trouble := ""

var _tcp := StreamPeerTCP.new()
var _established := false
var _inbox := Compat.utf8("")  # bytes, because a read can end inside a character
var _outbox := Compat.utf8("")


# address is HOST:PORT, with an IPv6 host in brackets.
func open(address: String) -> void:
	var colon := address.rfind(":")
	var host := address.substr(0, colon).trim_prefix("[").trim_suffix("]")
	var port := address.substr(colon + 1).to_int()
	if not host.is_valid_ip_address() or _tcp.connect_to_host(host, port) != OK:
		close("nothing listens at " + address)


func close(why: String) -> void:
	_tcp.disconnect_from_host()
	if trouble == "":
		trouble = why


func send(line: String) -> void:
	var bytes := Compat.utf8(line + "\n")
	if _outbox.size() + bytes.size() > MAX_BUFFER_BYTES:
		close("it has stopped reading")
		return
	_outbox.append_array(bytes)
	_flush()


# Returns the whole lines that have arrived.
func receive() -> Array:
	_flush()
	if not _is_up() or _tcp.get_available_bytes() <= 0:
		return []
	var searched := _inbox.size()
	_inbox.append_array(_tcp.get_partial_data(int(min(_tcp.get_available_bytes(), MAX_READ_BYTES)))[1])
	for i in range(_inbox.size() - 1, searched - 1, -1):
		if _inbox[i] == LINE_FEED:
			var text := Compat.slice(_inbox, 0, i).get_string_from_utf8()
			_inbox = Compat.slice(_inbox, i + 1, _inbox.size())
			return Array(text.split("\n", false))
	if _inbox.size() > MAX_BUFFER_BYTES:
		close("it sent a line of over %d bytes" % MAX_BUFFER_BYTES)
	return []


func _flush() -> void:
	if _outbox.size() > 0 and _is_up():
		var result := _tcp.put_partial_data(_outbox)
		if result[0] == OK:
			_outbox = Compat.slice(_outbox, result[1], _outbox.size())
		else:
			close("the connection closed")


func _is_up() -> bool:
	if trouble != "":
		return false
	var status := Compat.poll_status(_tcp)
	if status == StreamPeerTCP.STATUS_CONNECTED:
		if not _established:
			_established = true
			_tcp.set_no_delay(true)  # or a shot can wait behind a pose
		return true
	if status != StreamPeerTCP.STATUS_CONNECTING:
		close("the connection closed" if _established else "the connection was refused")
	return false
