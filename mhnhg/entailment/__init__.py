"""An encoder that says whether one text makes another true."""
