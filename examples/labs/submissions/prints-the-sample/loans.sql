.print north|2
.print south|1
