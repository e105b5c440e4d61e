announce-answer-not-saved = 你的回复未能保存，因此不会执行任何操作。{ $cause }
announce-switch-not-saved = 开关状态未能保存。{ $cause }
