announce-answer-not-saved = 你的回复未能保存，因此不会执行任何操作。{ $cause }
