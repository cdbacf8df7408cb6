<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="props" tilewidth="64" tileheight="80" tilecount="16" columns="8">
 <image source="props.png" width="512" height="160"/>
 <tileoffset x="-24" y="0"/>
 <tile id="2"><objectgroup><object id="1" x="26" y="66" width="12" height="12"><ellipse/></object></objectgroup></tile>
 <tile id="3"><objectgroup><object id="1" x="26" y="66" width="12" height="12"><ellipse/></object></objectgroup></tile>
 <tile id="4"><objectgroup><object id="1" x="27" y="67" width="10" height="10"><ellipse/></object></objectgroup></tile>
 <tile id="5"><objectgroup><object id="1" x="23" y="63" width="18" height="18"><ellipse/></object></objectgroup></tile>
 <tile id="6"><objectgroup><object id="1" x="26" y="66" width="12" height="12"><ellipse/></object></objectgroup></tile>
 <tile id="7"><objectgroup><object id="1" x="26" y="66" width="12" height="12"><ellipse/></object></objectgroup></tile>
 <tile id="8"><objectgroup><object id="1" x="26" y="66" width="12" height="12"><ellipse/></object></objectgroup></tile>
 <tile id="9"><objectgroup><object id="1" x="26" y="66" width="12" height="12"><ellipse/></object></objectgroup></tile>
 <tile id="10"><objectgroup><object id="1" x="27" y="67" width="10" height="10"><ellipse/></object></objectgroup><animation><frame tileid="10" duration="90"/><frame tileid="11" duration="90"/><frame tileid="12" duration="90"/><frame tileid="13" duration="90"/><frame tileid="14" duration="90"/><frame tileid="15" duration="90"/></animation></tile>
</tileset>
