"""One encoder pass that tells punctuation, trimming and anonymization what each word is."""
