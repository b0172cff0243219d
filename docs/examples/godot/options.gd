# The command line. Each option is --NAME=VALUE, since Godot would take a bare word for a scene's path.

const Compat = preload("hitclaim/compat.gd")

const USAGE := "usage: --invite=INVITE [--daemon=FILE] [--daemon-flag=FLAG]... [--state-dir=DIR] [--attach] [--hits=N]"

var invite := ""
var daemon := OS.get_executable_path().get_base_dir() + ("/hitclaim.exe" if OS.get_name() == "Windows" else "/hitclaim")
var daemon_flags := []
var state_dir := "user://hitclaim"
var attach := false  # to the daemon that is running in state_dir
var hits := 0  # on living targets, after which the game ends; with 0 it never does


func _init() -> void:
	for argument in Compat.arguments():
		var option: String = argument.split("=")[0]
		var value: String = argument.trim_prefix(option).trim_prefix("=")
		match option:
			"--invite":
				invite = value
			"--daemon":
				daemon = value
			"--daemon-flag":
				daemon_flags.append(value)
			"--state-dir":
				state_dir = value
			"--attach":
				attach = true
			"--hits":
				hits = value.to_int()
