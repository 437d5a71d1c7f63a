keel_test(speakers LINK keel_audio)
