# Desktop notifications that the browser shows for Tabrein.

announce-answer-not-saved = Your answer was not saved, so nothing runs. { $cause }
