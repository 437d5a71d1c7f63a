keel_test(audio LINK keel_audio)
