"""The reader: does the article make this headline true?"""
